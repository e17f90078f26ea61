import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { eventually } from "../support/eventually";
import { PATIENCE_MS, windowsHost } from "./support";

describe("tasks", () => {
  function run(name: string, execution: vscode.ShellExecution | vscode.ProcessExecution, more = {}) {
    const task = new vscode.Task({ type: "shell", name }, vscode.TaskScope.Workspace, name, "test", execution);
    return vscode.tasks.executeTask(Object.assign(task, more));
  }

  const cardsOf = async (name: string) =>
    (await (await windowsHost()).call("inbox.list", {})).items.filter((card) => card.source === name);

  const withoutDuration = (text: string) => text.replace(/(?<=Ran for )[\d.]+/, "N");
  const inWorkspace = (name: string) => join(vscode.workspace.workspaceFolders[0].uri.fsPath, name);

  async function sessionIs(name: string, expected: unknown[]) {
    const host = await windowsHost();
    await eventually(async () => {
      const session = (await host.call("sessions.list", {})).items.find((each) => each.name === name);
      assert.deepEqual([session?.state, session?.exitCode], expected);
    }, PATIENCE_MS);
  }

  async function finished(name: string, expected: unknown[]) {
    await sessionIs(name, expected);
    await eventually(() => assert.equal(vscode.tasks.taskExecutions.length, 0), PATIENCE_MS);
  }

  before(windowsHost);

  it("fold a repeated failure into one card with the latest output, which a success clears", async () => {
    await run("lint", new vscode.ShellExecution("echo first; exit 2"));
    await finished("lint", ["failed", 2]);
    await run("lint", new vscode.ShellExecution("echo second; exit 4"));
    await finished("lint", ["failed", 4]);
    assert.deepEqual(
      (await cardsOf("lint")).map(({ count, body }) => [count, withoutDuration(body)]),
      [[2, "second\n\nRan for N s"]],
    );
    await run("lint", new vscode.ShellExecution("true"));
    await finished("lint", ["ended", 0]);
    assert.deepEqual(await cardsOf("lint"), []);
  });

  it("capture a process task's output too", async () => {
    await run("check", new vscode.ProcessExecution("/bin/sh", ["-c", "echo broken >&2; exit 1"]));
    await finished("check", ["failed", 1]);
    assert.deepEqual(
      (await cardsOf("check")).map((card) => withoutDuration(card.body)),
      ["broken\n\nRan for N s"],
    );
  });

  it("have the problems that they printed, and none of anybody else's", async () => {
    const others = vscode.languages.createDiagnosticCollection();
    const at = new vscode.Range(0, 0, 0, 1);
    others.set(vscode.Uri.file(inWorkspace("cart.ts")), [new vscode.Diagnostic(at, "Never printed.")]);
    others.set(vscode.Uri.file(inWorkspace("other.ts")), [new vscode.Diagnostic(at, "No such name.")]);
    const printed = "cart.ts(12,1): error TS2304: No such name.";
    await run("compile", new vscode.ShellExecution(`echo '${printed}'; exit 2`), { problemMatchers: ["$tsc"] });
    await finished("compile", ["failed", 2]);
    await eventually(async () => {
      const [{ body }] = await cardsOf("compile");
      assert.equal(withoutDuration(body), `${printed}\n\nRan for N s · 1 error\ncart.ts:12: error: No such name.`);
    }, PATIENCE_MS);
    others.dispose();
  });

  it("keep a background task's count current while it runs", async () => {
    const round = (line: string) =>
      `echo '1:00:00 PM - File change detected. Starting incremental compilation...'; echo '${line}'; echo '1:00:01 PM - Compilation complete. Watching for file changes.'`;
    const script = `${round("till.ts(1,1): error TS1005: Comma expected.")}; until [ -e mended ]; do sleep 0.1; done; ${round("")}; sleep 300`;
    const execution = await run("watch", new vscode.ShellExecution(script), {
      isBackground: true,
      problemMatchers: ["$tsc-watch"],
    });
    const errorsReach = (count: number) =>
      eventually(async () => {
        const { items } = await (await windowsHost()).call("sessions.list", {});
        const session = items.find(({ name }) => name === "watch");
        assert.deepEqual([session?.state, session?.problems?.errors], ["working", count]);
      }, PATIENCE_MS);
    await errorsReach(1);
    writeFileSync(inWorkspace("mended"), "");
    await errorsReach(0);
    execution.terminate();
    await finished("watch", ["ended", null]);
  });

  it("raise nothing when the person stops one", async () => {
    const execution = await run("serve", new vscode.ShellExecution("sleep 300"));
    await sessionIs("serve", ["working", null]);
    execution.terminate();
    await finished("serve", ["ended", null]);
    assert.deepEqual(await cardsOf("serve"), []);
  });
});
