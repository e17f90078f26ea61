import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { startTestHost, type TestHost } from "../../support/test-host";

describe("tasks", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });
  const task = { name: "build", source: "npm" };
  const ended = (exitCode: number | null, output = "", more = {}) =>
    host.call("tasks.ended", { ...task, exitCode, output, ...more });
  const states = async () => (await host.call("sessions.list", {})).items.map(({ state, detail }) => [state, detail]);

  it("raises a card with the exit code and the output as it read on screen, without secrets", async () => {
    await host.call("tasks.started", { ...task, pid: process.pid });
    assert.deepEqual(await states(), [["working", null]]);
    const split = `sk-${"a1".repeat(5)}\u001b[1m${"b2".repeat(10)}\u001b[0m`;
    await ended(2, `\u001b]0;title\u0007 10%\r100%\r\n\u001b[31merror\u001b[0m: bad key ${split}\r\n`);
    const [{ kind, title, body }] = await host.inbox();
    assert.deepEqual(
      [kind, title, body],
      ["alert", 'Task "build" failed with exit code 2', "100%\nerror: bad key [secret removed]"],
    );
    assert.deepEqual(await states(), [["failed", "Exit code 2"]]);
  });

  it("keeps the last 40 lines, whatever the output tells a terminal to repeat", async () => {
    const lines = Array.from({ length: 3000 }, (_, index) => `line ${index}`);
    const repeats = [..."bSTLMIZ"].map((final) => `x\u001b[2000000000${final}`).join("");
    await ended(1, `${repeats}\n${lines.join("\n")}`);
    assert.equal((await host.inbox())[0].body, lines.slice(-40).join("\n"));
  });

  it("folds repeated failures into one card, which only that task's success clears", async () => {
    await ended(1, "first");
    await ended(2);
    await ended(0, "", { name: "lint" });
    await ended(null);
    const [card, ...more] = await host.inbox();
    assert.deepEqual([card.count, card.body, more], [2, "It printed nothing that could be captured.", []]);
    await ended(0);
    assert.deepEqual(await host.inbox(), []);
  });

  it("raises nothing for a task that was stopped", async () => {
    for (const [exitCode, output] of [
      [null],
      [130],
      [0xc000013a],
      [1, "watching\n^Cmake: interrupted"],
      [1, "40%^C\n"],
    ]) {
      await ended(exitCode, output);
      assert.deepEqual([await host.inbox(), await states()], [[], [["ended", "Stopped"]]]);
    }
  });

  it("raises nothing for a failure that the person watched, and still shows it as failed", async () => {
    await ended(1, "boom", { wasWatched: true });
    assert.deepEqual([await host.inbox(), await states()], [[], [["failed", "Exit code 1"]]]);
  });

  it("puts the duration and late problems on the card, which keeps them when the task runs again", async () => {
    const problem = { severity: "error", file: "a.ts", line: 3, message: `Bad sk-${"a1".repeat(20)}` };
    const found = (errors: number) =>
      host.call("tasks.problems", { ...task, problems: { errors, warnings: 1, first: [problem] } });
    const session = async () => (await host.call("sessions.list", {})).items[0];
    await ended(1, "boom", { durationMs: 61_000 });
    await found(2);
    const summary = "Ran for 1 min 1 s · 2 errors, 1 warning\na.ts:3: error: Bad [secret removed]";
    const { durationMs, problems, runSummary } = await session();
    assert.deepEqual([durationMs, problems.errors, runSummary], [61_000, 2, summary]);

    await host.call("tasks.started", { ...task, pid: process.pid });
    assert.equal((await session()).runSummary, "");
    await found(1);
    assert.match((await session()).runSummary, /^1 error, 1 warning\n/);
    const [{ body, count }] = await host.inbox();
    assert.deepEqual([body, count], [`boom\n\n${summary}`, 1]);
  });

  it("does not take a mention of ^C for a stop", async () => {
    await ended(1, "Press ^C to stop\nExpected /^Cannot/ to match");
    assert.equal((await host.inbox()).length, 1);
  });

  it("ends a task whose process went without a word, and keeps a failure that overtook its start", async () => {
    const child = spawn(process.execPath, ["-e", "process.stdin.resume()"], { env: {} });
    await host.call("tasks.started", { ...task, pid: child.pid });
    child.stdin.end();
    await once(child, "exit");
    await host.advance(MINUTE_MS);
    assert.deepEqual(await states(), [["ended", null]]);

    await ended(1);
    await host.call("tasks.started", { ...task, pid: child.pid });
    assert.deepEqual(await states(), [["failed", "Exit code 1"]]);
  });
});
