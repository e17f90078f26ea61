import assert from "node:assert/strict";
import { mock } from "node:test";
import { BackendFailure } from "../../../src/overseer/backends/backend";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../src/overseer/base/clock";
import { Run } from "../../../src/overseer/sessions/run";
import { maybeSameModel } from "../../../src/overseer/sessions/shared-limits";
import { eventually } from "../../support/eventually";
import { crash, hang } from "../../support/scripted-agent";
import { startTestHost, type TestHost } from "../../support/test-host";

describe("the remedy for each kind of failure", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });
  afterEach(() => mock.restoreAll());
  const send = (text: string) => host.call("agents.send", { agent: "global", text });
  const alerts = async () =>
    (await host.inbox()).filter((card) => card.kind === "alert").map(({ title, count }) => [title, count]);
  const reasonForQuestion = async () => {
    const { card } = await (await host.mcp()).use("ask", { question: "Tabs?" });
    return (await host.inbox()).find(({ id }) => id === card)?.reason;
  };
  const failTurns = (kind, resetAt?) =>
    mock.method(Run.prototype, "prompt", () => Promise.reject(new BackendFailure(kind, "No.", "", resetAt))).mock;

  /** Waits for a failure that is followed by exactly this wait. */
  const waits = (state: string, gapMs: number) =>
    eventually(async () => assert.equal((await host.overseerIs(state)).retryAt - host.clock.now(), gapMs));

  it("retries provider trouble in the same process after 1, 5, 15 and 60 minutes, and tells at 2 hours", async () => {
    const overseer = await host.startOverseer();
    const prompts = failTurns("provider");
    await send("Hello");
    for (const minutes of [1, 5, 15, 60]) {
      await waits("stalled", minutes * MINUTE_MS);
      await host.jump(minutes * MINUTE_MS);
    }
    await waits("stalled", HOUR_MS);
    assert.equal(await reasonForQuestion(), "The overseer has stalled.");
    await host.jump(39 * MINUTE_MS - 50);
    assert.deepEqual([prompts.callCount(), await alerts()], [5, []]);
    await host.advance(50);
    assert.deepEqual(await alerts(), [["global cannot get through to its provider", 1]]);

    prompts.restore();
    await host.jump(21 * MINUTE_MS);
    await host.overseerIs("idle");
    assert.deepEqual([overseer.processes.length, overseer.turns.length, await alerts()], [1, 1, []]);
    assert.match(overseer.turns[0].text, /Hello$/);
  });

  it("tries a usage limit every 15 minutes and at its reset, through a restart and with no card", async () => {
    const overseer = await host.startOverseer();
    const prompts = failTurns("limit", host.clock.now() + 20 * MINUTE_MS);
    await (await host.mcp()).use("ask", { question: "Tabs?" });
    await waits("limited", 15 * MINUTE_MS);
    assert.equal((await host.inbox())[0].reason, "The overseer is paused by a usage limit.");
    await host.restart();
    await waits("limited", 15 * MINUTE_MS);
    assert.equal(overseer.processes.length, 1);
    await host.jump(15 * MINUTE_MS);
    await waits("limited", 5 * MINUTE_MS);
    await host.jump(5 * MINUTE_MS);
    await waits("limited", 15 * MINUTE_MS);

    prompts.restore();
    await host.jump(15 * MINUTE_MS);
    await host.overseerIs("idle");
    assert.deepEqual([overseer.turns.length, await alerts()], [1, []]);
    assert.match(overseer.turns[0].text, /only a check/);
  });

  it("raises one card 90 s after a sign-in has lapsed, and then carries on unaided", async () => {
    const overseer = await host.startOverseer();
    await send("One");
    await host.overseerIs("idle");
    const prompts = failTurns("sign-in");
    await send("Two");
    await waits("needs-sign-in", 30 * SECOND_MS);
    await host.jump(30 * SECOND_MS);
    await waits("needs-sign-in", MINUTE_MS);
    await host.jump(MINUTE_MS - 50);
    assert.deepEqual(await alerts(), []);
    await host.advance(50);
    await waits("needs-sign-in", 2 * MINUTE_MS);
    assert.deepEqual(await alerts(), [["global needs you to sign in", 1]]);

    prompts.restore();
    await host.jump(2 * MINUTE_MS);
    await host.overseerIs("idle");
    assert.deepEqual([overseer.turns.at(-1).text.endsWith("Two"), await alerts()], [true, []]);
  });

  it("tells of a lapsed sign-in no later because the clock was set back", async () => {
    await host.startOverseer();
    await send("One");
    await host.overseerIs("idle");
    failTurns("sign-in");
    await send("Two");
    await waits("needs-sign-in", 30 * SECOND_MS);
    host.clock.setBack(30 * MINUTE_MS);
    await host.advance(90 * SECOND_MS);
    assert.deepEqual(await alerts(), [["global needs you to sign in", 1]]);
  });

  it("replaces a process that died while idle after 2 seconds", async () => {
    const overseer = await host.startOverseer();
    void crash({ process: overseer.processes[0] });
    await waits("failed", 2 * SECOND_MS);
    await host.jump(2 * SECOND_MS);
    await host.overseerIs("idle");
    assert.deepEqual([overseer.processes.length, await alerts()], [2, []]);
  });

  it("shows a silent turn as stalled until it speaks, unless a tool call is running", async () => {
    const overseer = await host.startOverseer(hang);
    await send("Hello");
    const turn = await eventually(() => overseer.turns[0] ?? assert.fail());
    await host.jump(5 * MINUTE_MS);
    assert.match((await host.overseerIs("stalled")).detail, /silent for over 5 minutes/);
    await turn.update({ sessionUpdate: "tool_call", toolCallId: "build", title: "Build" });
    await host.overseerIs("working");
    await host.jump(20 * MINUTE_MS);
    const { sessionId } = await host.overseerIs("working");
    await turn.update({ sessionUpdate: "tool_call_update", toolCallId: "build", status: "completed" });
    await turn.say("Built. ");
    await eventually(async () => assert.ok((await host.call("sessions.draft", { session: sessionId })).unwritten));
    await host.jump(5 * MINUTE_MS);
    await host.overseerIs("stalled");
  });

  it("pauses for a limit that a terminal on its backend met, until a turn there gets through", async () => {
    const overseer = await host.startOverseer();
    async function terminalReports(event) {
      await host.jump(SECOND_MS);
      const from = { cli: "claude", pid: process.pid, folder: host.home, at: host.clock.now() } as const;
      await host.agent.call("terminals.report", { ...from, event });
      await host.settle();
    }
    await terminalReports({ type: "failed", state: "limited", message: "Spent" });
    await host.overseerIs("idle");

    await host.call("settings.set", { key: "customBackends", value: { claude: overseer.backend() } });
    await host.call("agents.set", { agent: "global", backend: "claude" });
    await waits("limited", 15 * MINUTE_MS);
    await send("Hello");
    await terminalReports({ type: "prompted", text: "Again", byPerson: true });
    assert.match((await host.overseerIs("limited")).detail, /reached the usage limit of claude/);
    assert.equal(overseer.turns.length, 0);
    await terminalReports({ type: "turn-ended", message: "Done." });
    await host.overseerIs("idle");
    assert.equal(overseer.turns.length, 1);
  });

  for (const [one, other, expected] of [
    ["opus", "claude-opus-4-5-20251101", true],
    ["claude-opus-4-5[1m]", "claude-opus-4-5-20251101", true],
    ["default", "claude-opus-4-5", true],
    [null, "gpt-5", true],
    ["sonnet", "claude-opus-4-5", false],
    ["gpt-5", "gpt-5-mini", false],
  ] as const) {
    it(`takes a limit on ${other} ${expected ? "for" : "not for"} one on ${one}`, () => {
      assert.deepEqual([maybeSameModel(one, other), maybeSameModel(other, one)], [expected, expected]);
    });
  }
});
