// An extension that opens an empty webview or the board, and notes when it was asked to.
const { writeFileSync } = require("node:fs");
const vscode = require("vscode");

const OPENERS = {
  empty() {
    const { webview } = vscode.window.createWebviewPanel("empty", "Empty", vscode.ViewColumn.Active, {
      enableScripts: true,
    });
    webview.html = '<!DOCTYPE html><p id="content">Content</p>';
  },
  board: () => vscode.commands.executeCommand("overseer.openBoard"),
};

exports.activate = () => {
  for (const [name, open] of Object.entries(OPENERS)) {
    vscode.commands.registerCommand(`probe.${name}`, () => {
      writeFileSync(process.env.PROBE_FILE, String(Date.now()));
      return open();
    });
  }
};
