import type { Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import { print } from "./output";

export function addKeepingCommands(program: Command, client: HostClient): void {
  program
    .command("archive <name>")
    .description("archive an agent, which switches it off and deletes nothing")
    .action(async (agent: string) => {
      const { name } = await client.call("agents.archive", { agent });
      print(`${name} is archived. "overseer reopen" or "overseer start" brings it back.`);
    });

  program
    .command("reopen <name>")
    .description("bring an archived agent back")
    .action(async (agent: string) => {
      const { name, switchedOn } = await client.call("agents.reopen", { agent });
      print(`${name} is reopened, and is switched ${switchedOn ? "on" : "off"}.`);
    });

  program
    .command("notes <name>")
    .description("show an agent's NOTES.md")
    .option("--path", "print where the file is, to edit it")
    .action(async (agent: string, options: { path?: boolean }) => {
      if (options.path) return print((await client.call("agents.notesFile", { agent })).path);
      const { path, text } = await client.call("agents.notes", { agent });
      print(text || `There are no notes yet. They go in ${path}`);
    });
}
