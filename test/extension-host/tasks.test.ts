import assert from "node:assert/strict";
import * as vscode from "vscode";
import { eventually } from "../support/eventually";
import { PATIENCE_MS, windowsHost } from "./support";

describe("tasks", () => {
  function run(name: string, execution: vscode.ShellExecution | vscode.ProcessExecution) {
    const task = new vscode.Task({ type: "shell", name }, vscode.TaskScope.Workspace, name, "test", execution);
    return vscode.tasks.executeTask(task);
  }

  const cardsOf = async (name: string) =>
    (await (await windowsHost()).call("inbox.list", {})).items.filter((card) => card.source === name);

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
      (await cardsOf("lint")).map(({ count, body }) => [count, body]),
      [[2, "second"]],
    );
    await run("lint", new vscode.ShellExecution("true"));
    await finished("lint", ["ended", 0]);
    assert.deepEqual(await cardsOf("lint"), []);
  });

  it("capture a process task's output too", async () => {
    await run("check", new vscode.ProcessExecution("/bin/sh", ["-c", "echo broken >&2; exit 1"]));
    await finished("check", ["failed", 1]);
    assert.deepEqual(
      (await cardsOf("check")).map((card) => card.body),
      ["broken"],
    );
  });

  it("raise nothing when the person stops one", async () => {
    const execution = await run("serve", new vscode.ShellExecution("sleep 300"));
    await sessionIs("serve", ["working", null]);
    execution.terminate();
    await finished("serve", ["ended", null]);
    assert.deepEqual(await cardsOf("serve"), []);
  });
});
