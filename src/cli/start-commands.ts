import { type Command, Option } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { InputOf } from "../overseer/api/operations";
import { OverseerError } from "../overseer/base/errors";
import { parsePairs, SETTINGS_HELP } from "./agent-setting-commands";
import { reviewFirstStart, type StartOptions } from "./first-start";
import { print } from "./output";
import { adviseOnUnattended } from "./standing-commands";

interface NewOptions extends StartOptions {
  start: boolean;
  watch?: string[];
  from?: string;
}

const NEW_EXAMPLE = `
Example:
  overseer new deps job="Keep the dependencies current" workspace=~/code/app permissions=worktree budget=20`;

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function withStartOptions(command: Command): Command {
  return command
    .option("--leave-out <folder>", "let nothing of this project reach any overseer (repeatable)", collect)
    .addOption(new Option("--replies <way>", "answer for me, or only suggest answers").choices(["answer", "suggest"]))
    .option("-y, --yes", "ask nothing");
}

export function addStartCommands(program: Command, client: HostClient): void {
  // An agent's call becomes an approval card, and the choices are the person's to make.
  const isPerson = async () => (await client.call("host.status", {})).caller === "person";

  withStartOptions(program.command("start <name>").description("switch an agent on")).action(
    async (agent: string, options: StartOptions) => {
      if (await isPerson()) {
        const hasModel = (await client.call("agents.get", { agent })).model !== null;
        const { missing } = await client.call("agents.check", { agent });
        const { replies, model } = missing ? {} : await reviewFirstStart(client, { agent, hasModel }, options);
        if (replies || model) await client.call("agents.set", { agent, replies, model });
      }
      const started = await client.call("agents.start", { agent });
      print(`${started.name} is switched on.${started.detail ? ` ${started.detail}` : ""}`);
      if (started.kind === "agent") await adviseOnUnattended(client, started);
    },
  );

  withStartOptions(program.command("new [name] [key=value...]"))
    .description("create an agent and start it; kind=overseer, project=PATH, --watch or --from makes it an overseer")
    .option("--watch <session>", "move this session to it once it is running (repeatable)", collect)
    .option("--from <session>", "take its purpose and project from this session")
    .option("--no-start", "save it without starting it")
    .addHelpText("after", `${SETTINGS_HELP}\n${NEW_EXAMPLE}`)
    .action(async (first: string | undefined, rest: string[], options: NewOptions) => {
      const { start, watch, from, replies } = options;
      if (first === undefined && from === undefined)
        throw new OverseerError("invalid", "name: give one, or a purpose=… or project=… to title it after.");
      const isNamed = first !== undefined && !/^\w+=/.test(first);
      const typed = parsePairs(isNamed || first === undefined ? rest : [first, ...rest]);
      const template = from === undefined ? undefined : await client.call("overseers.template", { session: from });
      const input: InputOf<"agents.create"> = {
        ...(template && { kind: "overseer", purpose: template.purpose }),
        ...(template && typed.scope !== "sessions" && { project: template.project }),
        replies,
        ...typed,
        sessions: watch?.map((session) => ({ session })),
        ...(isNamed && { name: first.trim() || null }),
        start,
      };
      const isOverseer = input.kind === "overseer" || input.scope || input.project || watch;
      if (isOverseer && (await isPerson())) {
        const of = { backend: input.backend ?? undefined, hasModel: Boolean(input.model) };
        const chosen = await reviewFirstStart(client, of, {
          ...options,
          yes: options.yes || !start || "replies" in typed,
        });
        input.replies ??= chosen.replies;
        input.model ??= chosen.model;
      }
      const agent = await client.call("agents.create", input);
      print(`${agent.name} is ${start ? "switched on" : "saved, and not started"}.`);
      if (agent.kind === "agent" && !agent.inForce.job && !agent.inForce.purpose)
        print('It has no job yet. Tell it what to do with "overseer send", or give it job="…" with "overseer set".');
      if (agent.kind === "agent" && start) await adviseOnUnattended(client, agent);
      if (watch) print("Its sessions move to it once it is running.");
    });
}
