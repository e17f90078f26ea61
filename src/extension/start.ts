// What the editor loads. It runs the extension's two bundles from compiled code, the commands' at the first of them.

import { join } from "node:path";
import type * as vscode from "vscode";
import { loadCompiled } from "../overseer/base/compiled-code";

const keepers: (() => void)[] = [];
const required = new Map<string, unknown>();

/** The editor intercepts each `require`, and a bundle makes one for each file that imports a module. */
function requireOnce(name: string): unknown {
  if (!required.has(name)) required.set(name, module.require(name));
  return required.get(name);
}

function load<Exports>(bundle: string): Exports {
  const { exports, keepCode } = loadCompiled<Exports>(join(__dirname, "node", bundle), requireOnce);
  keepers.push(keepCode);
  return exports;
}

const extension = load<typeof import("./extension")>("extension.cjs");

export function activate(context: vscode.ExtensionContext): void {
  extension.activate(context, (parts) =>
    load<typeof import("./commands/other-commands")>("commands.cjs").otherCommands(parts),
  );
}

export function deactivate(): Promise<void> | undefined {
  const stopping = extension.deactivate();
  // Now nobody waits for this thread, and all that the window used has been compiled.
  for (const keepCode of keepers) keepCode();
  return stopping;
}
