import { Argument, type Command } from "commander";
import { installSupervisingSkill, isInUse, SKILL_TAKERS, type SkillTaker } from "../overseer/agents/skills/install";
import type { AgentView } from "../overseer/agents/view";
import type { HostClient } from "../overseer/api/client";
import { codeOf, messageOf, OverseerError } from "../overseer/base/errors";
import { thisMachine } from "../overseer/install/machine";
import { type ListingOptions, listing, show } from "./listing";
import { print, printError, printTable } from "./output";

/** Says what would stop an agent that was just started, once the person has gone. */
export async function adviseOnUnattended(client: HostClient, { id, name, inForce }: AgentView): Promise<void> {
  const { needsDaemon, blocked } = await client.call("agents.unattended", { agent: id });
  const typed = /^[\w.-]+$/.test(name) ? name : name.includes("'") ? id : `'${name}'`;
  const wider = inForce.permissions === "ask" ? "worktree" : "all";
  if (blocked) print(`${blocked}\nTo allow more: overseer set ${typed} permissions=${wider}`);
  if (needsDaemon) print('It stops when your last editor window closes. "overseer daemon install" keeps it running.');
}

export function addStandingCommands(program: Command, client: HostClient): void {
  listing(program.command("wakes <name>"))
    .description("list a standing agent's wakes and watches")
    .option("--cancel <id>", "end one of them")
    .action(async (agent: string, options: ListingOptions & { cancel?: string }) => {
      if (options.cancel !== undefined) await client.call("wakes.cancel", { agent, id: options.cancel });
      show((await client.call("wakes.list", { agent })).items, options, "It has no wakes or watches.", (all) =>
        printTable(all.map(({ id, when, note, command }) => [id, when, note, command])),
      );
    });

  program
    .command("folder <name>")
    .description("print where an agent keeps its AGENT.md, skills, received files and records")
    .action(async (agent: string) => print((await client.call("agents.folder", { agent })).path));

  listing(program.command("skills [name]"))
    .description("list the skills that an agent has, or that every agent has")
    .action(async (agent: string | undefined, options: ListingOptions) => {
      const { items, broken, personsFolder } = await client.call("skills.list", { agent });
      show(items, options, "", (all) =>
        printTable(all.map(({ name, from, description }) => [name, from, description])),
      );
      if (!options.json) print(`Add your own as NAME/SKILL.md in ${personsFolder}`);
      for (const fault of broken) printError(`Broken: ${fault}`);
    });

  program
    .command("install-skill")
    .description(
      'teach your own agent CLIs to supervise with contracts and "overseer audit"; "remove-traces" undoes it',
    )
    .addArgument(new Argument("[cli...]", "by default those that you have used").choices(SKILL_TAKERS))
    .action(async (named: SkillTaker[]) => {
      // It needs no host, but where there is one it knows when an agent is running this command.
      await client.call("settings.get", {}, { noHostMs: 0, lostHostMs: 0 }).catch((error: unknown) => {
        if (codeOf(error) === "forbidden") throw error;
      });
      const target = { home: client.home, ...thisMachine() };
      const clis = named.length > 0 ? named : SKILL_TAKERS.filter((cli) => isInUse(cli, target));
      if (clis.length === 0)
        throw new OverseerError(
          "invalid",
          `No agent CLI has a folder here yet. Name one of ${SKILL_TAKERS.join(", ")}.`,
        );
      for (const cli of clis) {
        try {
          print(`Installed ${installSupervisingSkill(cli, target)}`);
        } catch (error) {
          printError(messageOf(error));
          process.exitCode = 1;
        }
      }
    });
}
