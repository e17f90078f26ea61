import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import { RequestError } from "@agentclientprotocol/sdk";
import { MINUTE_MS, SECOND_MS } from "../../../src/overseer/base/clock";
import { Run } from "../../../src/overseer/sessions/run";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { crash, hang } from "../../support/scripted-agent";
import { startTestHost, type TestHost } from "../../support/test-host";

describe("an agent that cannot run", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });
  afterEach(() => mock.restoreAll());
  const start = () => host.call("agents.start", { agent: "global" });
  const alerts = async () => (await host.inbox()).filter((card) => card.kind === "alert");
  const titles = async () => (await alerts()).map((card) => card.title);
  const useBackend = (scripted?: object) =>
    host.call("settings.set", { key: "customBackends", value: scripted ? { scripted } : {} });

  /** Every failure leaves a notice in the transcript. */
  const failed = (times: number, state = "failed") =>
    eventually(async () => {
      const overseer = await host.overseerIs(state);
      const { items } = await host.call("sessions.transcript", { session: overseer.sessionId });
      assert.equal(items.filter((entry) => entry.kind === "notice").length, times);
      return overseer;
    });

  it("says what to install, and stays off", async () => {
    const advice = /needs the program "claude-agent-acp".*Install it with: npm install -g/;
    await assert.rejects(start(), advice);
    assert.match((await host.call("agents.check", { agent: "global" })).missing.message, advice);
    await host.overseerIs("off");
  });

  it("tells the person at once when its program has gone, and recovers when it is back", async () => {
    const overseer = await host.scriptOverseer();
    const command = join(scratchFolder(), "agent");
    symlinkSync(process.execPath, command);
    await useBackend({ ...overseer.backend(), command });
    await start();
    await host.overseerIs("idle");
    rmSync(command);
    await host.restart();
    assert.match((await failed(1)).detail, /was not found/);
    assert.deepEqual(await titles(), ["global cannot run"]);

    symlinkSync(process.execPath, command);
    await host.advance(30 * SECOND_MS);
    await host.overseerIs("idle");
    assert.deepEqual(await titles(), []);
  });

  it("says so when its backend is removed, and starts as soon as that is put right", async () => {
    const overseer = await host.startOverseer();
    await useBackend();
    assert.match((await host.overseerIs("failed")).detail, /there is no backend "scripted"/);
    await useBackend(overseer.backend());
    await host.overseerIs("idle");
    assert.deepEqual(await titles(), []);
  });

  it("asks once for a sign-in, and notices it by itself", async () => {
    const overseer = await host.scriptOverseer();
    overseer.beforeOpen = () => Promise.reject(new RequestError(-32000, "Authentication required"));
    await start();
    assert.match((await failed(1, "needs-sign-in")).detail, /not signed in\. Sign in to/);
    await host.advance(30 * SECOND_MS);
    await failed(2, "needs-sign-in");
    assert.deepEqual(
      (await host.inbox()).map(({ title, count }) => [title, count]),
      [["global needs you to sign in", 1]],
    );
    overseer.beforeOpen = () => {};
    await host.advance(MINUTE_MS);
    await host.overseerIs("idle");
    assert.deepEqual(await titles(), []);
  });

  it("waits longer after each crash, raises one card, and recovers with the message that it was owed", async () => {
    // Processes come and go some time after they are asked to, so only the asking shows that none is on its way.
    const [opens, ends] = [mock.method(Run.prototype, "open").mock, mock.method(Run.prototype, "end").mock];
    const overseer = await host.startOverseer(crash);
    await host.call("agents.send", { agent: "global", text: "Hello" });
    const cardCounts = [];
    for (const [index, gapMs] of [1, 5, 15, 60].map((minutes) => minutes * MINUTE_MS).entries()) {
      await failed(index + 1);
      await ends.calls[index].result;
      cardCounts.push((await alerts()).map((card) => card.count));
      await host.jump(gapMs - 50);
      assert.equal(opens.callCount(), index + 1);
      if (index === 3) overseer.script = (turn) => turn.say("Back.");
      await host.advance(50);
      assert.equal(opens.callCount(), index + 2);
    }
    await host.overseerIs("idle");
    assert.deepEqual([cardCounts, await titles()], [[[], [], [1], [1]], []]);
    assert.equal((await host.call("agents.messages", { agent: "global" })).items[0].text, "Back.");
  });

  it("shows its exit code and last words without their secrets, and tries at once when started again", async () => {
    await host.scriptOverseer();
    const script = `console.error("\\x1b[31msk-" + "a1".repeat(600), "is not valid"); process.exitCode = 3`;
    await useBackend({ command: process.execPath, args: ["-e", script] });
    await start();
    assert.match((await failed(1)).detail, /^scripted exited with code 3\. .{1,5}\[secret removed\] is not valid$/);
    assert.equal((await start()).state, "starting");
    await failed(2);
  });

  it("gives up on a start that takes a minute", async () => {
    const overseer = await host.scriptOverseer();
    overseer.beforeOpen = hang;
    await start();
    await eventually(() => assert.equal(overseer.processes.length, 1));
    await host.advance(MINUTE_MS);
    assert.match((await failed(1)).detail, /did not open a session within a minute/);
  });

  it("replaces a process that has gone silent in a turn", async () => {
    const overseer = await host.startOverseer(hang);
    await host.call("agents.send", { agent: "global", text: "Hello" });
    await eventually(() => assert.equal(overseer.turns.length, 1));
    overseer.script = (turn) => turn.say("Back.");
    host.clock.advance(35 * MINUTE_MS);
    assert.match((await failed(1)).detail, /silent for 35 minutes/);
    await host.advance(MINUTE_MS);
    await host.overseerIs("idle");
    assert.match(overseer.turns[1].text, /interrupted.*Hello$/s);
  });
});
