import assert from "node:assert/strict";
import * as vscode from "vscode";
import { HostClient } from "../../src/overseer/api/client";
import { eventually } from "../support/eventually";

export const PATIENCE_MS = 40_000;

/** Runs a shell command in a new terminal of this window, as the person would, and gives the first match in its output. */
export async function outputInTerminal(command: string, expected: RegExp) {
  const terminal = vscode.window.createTerminal();
  try {
    const shell = await eventually(
      () => terminal.shellIntegration ?? assert.fail("No shell integration."),
      PATIENCE_MS,
    );
    let output = "";
    // The editor can lose the output of a command that ends at once.
    for await (const data of shell.executeCommand(`sleep 1; ${command}`).read()) output += data;
    return expected.exec(output) ?? assert.fail(`The terminal printed: ${output}`);
  } finally {
    terminal.dispose();
  }
}

let host: Promise<HostClient> | undefined;

/** The person's client, for the home that the command in this window's terminals names. */
export function windowsHost() {
  host ??= (async () => {
    await vscode.extensions.getExtension("overseer.overseer").activate();
    const [, home] = await outputInTerminal("until overseer status; do sleep 1; done", /Home: ([^\r\n]+)/);
    return new HostClient(home, "person");
  })();
  return host;
}
