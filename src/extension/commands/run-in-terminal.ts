import * as vscode from "vscode";

/** Only for a command of our own writing, which the person has read. */
export function runInTerminal(command: string): void {
  const terminal = vscode.window.createTerminal("Install for Overseer");
  terminal.show();
  terminal.sendText(command);
}
