import { basename } from "node:path";
import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { collectPages } from "../overseer/api/paging";
import { codeOf } from "../overseer/base/errors";
import { addAgentSettingCommands } from "./agent-setting-commands";
import { addKeepingCommands } from "./keeping-commands";
import { type ListingOptions, listing, show } from "./listing";
import { addMessageCommands } from "./message-commands";
import { print, printTable } from "./output";
import { addStandingCommands } from "./standing-commands";
import { addStartCommands } from "./start-commands";
import { addWatcherCommands } from "./watcher-commands";

function stateOf({ state, knownBy }: { state: string; knownBy?: string }): string {
  return knownBy === "guess" && state !== "ended" ? `${state} (guess)` : state;
}

export function addAgentCommands(program: Command, client: HostClient): void {
  listing(program.command("ls"))
    .description("list agents and sessions")
    .action(async (options: ListingOptions) => {
      await client.call("audits.refresh", {}).catch((error: unknown) => {
        // The calls that are under way do the same work.
        if (codeOf(error) !== "too-many") throw error;
      });
      const agents = (await client.call("agents.list", {})).items;
      const sessions = await collectPages((page: { after?: number }) => client.call("sessions.list", page));
      const rows = [
        ...agents.map((agent) => ({ ...agent, watcher: null, waiting: null })),
        ...sessions.map((session) => ({ ...session, kind: session.origin, condition: null })),
      ];
      show(rows, options, "There are no agents.", (all) =>
        printTable(
          all.map((row) => [
            row.id,
            row.name,
            row.kind,
            row.condition === "asleep" || row.condition === "archived" ? row.condition : stateOf(row),
            row.project && basename(row.project),
            row.waiting ??
              row.detail ??
              row.verdictDetail ??
              row.status ??
              (row.watcher && `watched by ${row.watcher.name}`),
          ]),
        ),
      );
    });

  addStartCommands(program, client);

  program
    .command("stop <name>")
    .description("switch an agent off")
    .action(async (agent: string) => print(`${(await client.call("agents.stop", { agent })).name} is switched off.`));

  program
    .command("cancel <name>")
    .description("stop the turn that an agent is taking, and leave it switched on")
    .action(async (agent: string) => print(`Stopping ${(await client.call("agents.cancel", { agent })).name}'s turn.`));

  listing(program.command("models [backend]"))
    .description("list the models that a backend offers (default: the fleet's backend)")
    .action(async (backend: string | undefined, options: ListingOptions) => {
      const { items } = await client.call("models.list", { backend });
      show(items, options, "It offers no choice of model.", (all) => printTable(all.map(({ id, name }) => [id, name])));
    });

  addAgentSettingCommands(program, client);
  addKeepingCommands(program, client);
  addWatcherCommands(program, client);
  addMessageCommands(program, client);
  addStandingCommands(program, client);
}
