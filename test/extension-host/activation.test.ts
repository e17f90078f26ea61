import assert from "node:assert/strict";
import * as vscode from "vscode";
import { outputInTerminal, windowsHost } from "./support";

describe("the extension", () => {
  it("hosts in this extension host's process, on its global storage", async () => {
    const { pid, kind, home } = await (await windowsHost()).call("host.status", {});
    assert.deepEqual([pid, kind], [process.pid, "window"]);
    assert.match(home, /globalStorage[\\/]overseer\.overseer$/);
  });

  it("registers every command that it declares", async () => {
    await windowsHost();
    const registered = await vscode.commands.getCommands(true);
    const { commands } = vscode.extensions.getExtension("overseer.overseer").packageJSON.contributes;
    assert.deepEqual(
      commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it("gives terminals an overseer command that needs no Node, and no credential", async () => {
    await windowsHost();
    await outputInTerminal('PATH=/nowhere "$(command -v overseer)" ls', /global +overseer +off/);
    await outputInTerminal('echo "found $(env | grep -c "ovsr"_)."', /found 0\./);
  });
});
