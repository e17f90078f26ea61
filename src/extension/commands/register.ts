import * as vscode from "vscode";
import { messageOf } from "../../overseer/base/errors";
import type { Log } from "../../overseer/base/log";
import { tell } from "../messages";
import { isCancellation } from "../progress";

type CommandId = `overseer.${string}`;
export type Commands = Record<CommandId, (argument: unknown) => unknown>;

/** Registers all that the manifest declares. Those that are not `atHand` are loaded when the first of them is run. */
export function registerCommands(
  context: vscode.ExtensionContext,
  atHand: Commands,
  loadOthers: () => Commands,
  log: Log,
): vscode.Disposable {
  const declared: { command: CommandId }[] = context.extension.packageJSON.contributes.commands;
  let all: Commands | undefined;
  function loadAll(): Commands {
    const loaded = { ...loadOthers(), ...atHand };
    const missing = declared.find(({ command }) => !loaded[command]);
    if (missing)
      throw new Error(`Overseer has no code for ${missing.command}. Reload the window, or install it again.`);
    return loaded;
  }
  const registered = declared.map(({ command: id }) =>
    vscode.commands.registerCommand(id, async (argument: unknown) => {
      try {
        if (!atHand[id]) all ??= loadAll();
        await (all ?? atHand)[id]?.(argument);
      } catch (error) {
        if (isCancellation(error)) return;
        log("error", `${id}: ${messageOf(error)}`);
        tell("error", messageOf(error));
      }
    }),
  );
  return vscode.Disposable.from(...registered);
}
