import * as vscode from "vscode";
import { messageOf } from "../../overseer/base/errors";
import type { Log } from "../../overseer/base/log";
import { tell } from "../messages";
import { isCancellation } from "../progress";

export type Commands = Record<`overseer.${string}`, (argument: unknown) => unknown>;

export function registerCommands(commands: Commands, log: Log): vscode.Disposable {
  const registered = Object.entries(commands).map(([id, run]) =>
    vscode.commands.registerCommand(id, async (argument: unknown) => {
      try {
        await run(argument);
      } catch (error) {
        if (isCancellation(error)) return;
        log("error", `${id}: ${messageOf(error)}`);
        tell("error", messageOf(error));
      }
    }),
  );
  return vscode.Disposable.from(...registered);
}
