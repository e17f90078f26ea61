import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import * as vscode from "vscode";
import { gitRepository } from "../support/git-repository";
import { scratchFolder } from "../support/scratch";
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

  it("runs the audit and the daemon on the editor's own Node, which knows every V8 flag that they set", async () => {
    const cli = join(vscode.extensions.getExtension("overseer.overseer").extensionPath, "dist", "cli.js");
    const env = { PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: "1", OVERSEER_HOME: scratchFolder("home") };
    const { root, write } = gitRepository({ "a.ts": "export const a = 1;\n" });
    write({ "a.ts": "export const a = 2;\n" });
    const audit = spawn(process.execPath, [cli, "audit", "--repo-dir", root], { env });
    const daemon = spawn(process.execPath, [cli, "daemon"], { env });
    daemon.stdout.once("data", () => daemon.kill());
    const [verdict, ...complaints] = await Promise.all([audit.stdout, audit.stderr, daemon.stderr].map(text));
    assert.match(verdict, /^AUDITED & VERIFIED/);
    assert.deepEqual(complaints, ["", ""]);
  });

  it("gives terminals an overseer command that needs no Node, and no credential", async () => {
    await windowsHost();
    await outputInTerminal('PATH=/nowhere "$(command -v overseer)" ls', /global +overseer +off/);
    await outputInTerminal('echo "found $(env | grep -c "ovsr"_)."', /found 0\./);
  });
});
