import { Argument, type Command } from "commander";
import type { HostClient } from "../overseer/api/client";
import type { OutputOf } from "../overseer/api/operations";
import { OverseerError } from "../overseer/base/errors";
import { projectOf } from "../overseer/sessions/project";
import { typedPath } from "../overseer/settings/typed-value";
import { setLeftOut } from "./first-start";
import { print } from "./output";

function printWatcher({ watcher }: OutputOf<"overseers.assign">): void {
  print(watcher ? `${watcher.name} watches it.` : "No overseer watches it.");
}

export function addWatcherCommands(program: Command, client: HostClient): void {
  program
    .command("assign <session> <overseer>")
    .description("pin a session, named by its id or name, to a running overseer")
    .action(async (sessionId: string, slotId: string) =>
      printWatcher(await client.call("overseers.assign", { sessionId, slotId })),
    );

  program
    .command("unassign <session>")
    .description("give a session back to its project's overseer, or the global one")
    .action(async (sessionId: string) =>
      printWatcher(await client.call("overseers.assign", { sessionId, slotId: null })),
    );

  program
    .command("mark <session>")
    .addArgument(new Argument("<mark>").choices(["mine", "ignore", "none"]))
    .description("mine: never hand it off; ignore: also keep it from overseers, and raise no card for its turns")
    .action(async (session: string, mark: "mine" | "ignore" | "none") => {
      await client.call("sessions.mark", { session, mark: mark === "none" ? null : mark });
      print(mark === "none" ? "Its mark is cleared." : `It is marked "${mark}".`);
    });

  program
    .command("leave-out <folder>")
    .description("let nothing of a project reach any overseer")
    .option("--undo", "take it in again")
    .action(async (typed: string, { undo }: { undo?: boolean }) => {
      const folder = typedPath(typed);
      const project = await projectOf(folder);
      await setLeftOut(client, (now) => {
        const others = now.filter((each) => each !== folder && each !== project);
        if (!undo) return [...others, folder];
        if (others.length < now.length) return others;
        throw new OverseerError(
          "refused",
          `${project} is not in the list. "overseer config leftOutProjects" shows it.`,
        );
      });
      print(`${project} is ${undo ? "no longer " : ""}left out.`);
    });
}
