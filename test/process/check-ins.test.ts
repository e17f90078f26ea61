import assert from "node:assert/strict";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/overseer/base/clock";
import { BRIEF_BYTES } from "../../src/overseer/overseers/check-ins/brief";
import { Sessions } from "../../src/overseer/sessions/sessions";
import { eventually } from "../support/eventually";
import { hang } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";
import { withStore } from "../support/with-store";
import { credentialOfRun, send } from "../unit/api/requests";

const agent = "global";

describe("check-ins", () => {
  let host: TestHost;
  let overseer: Awaited<ReturnType<TestHost["startOverseer"]>>;
  beforeEach(async () => {
    host = await startTestHost();
    // Or a review would be a reviewer's turn, and not the overseer's.
    await host.call("settings.set", { key: "automaticReviews", value: false });
    overseer = await host.startOverseer(() => {});
  });

  /** Moves the clock in one step, and returns the check-ins that this caused. */
  async function wokenBy(ms: number) {
    await host.jump(ms);
    await host.call("checkIns.list", { agent });
    await host.overseerIs("idle");
    return overseer.turns.splice(0).map(({ text }) => /Your (\w+) is due/.exec(text)?.[1]);
  }
  async function ownJob(more = {}) {
    await host.call("agents.set", { agent, job: "Watch the queue.", ...more });
    await eventually(() => assert.equal(overseer.opened.length, 2));
    await host.overseerIs("idle");
  }
  const asOverseer = (path: string, body: unknown = "", method = "POST") =>
    send(host, `/overseer/${path}`, { secret: credentialOfRun(overseer), body, method });
  const minutes = async () => (await host.call("checkIns.list", { agent })).items.map((each) => each.everyMinutes);

  it("make no model call on an idle day, and one for 100 identical events", async () => {
    for (let hour = 0; hour < 24; hour += 2) assert.deepEqual(await wokenBy(2 * HOUR_MS), []);
    const woken = [];
    for (let burst = 0; burst < 5; burst++) {
      for (let event = 0; event < 20; event++) await host.person.call("inbox.alert", { title: "The cache is cold" });
      woken.push(...(await wokenBy(15 * MINUTE_MS)));
    }
    assert.deepEqual(woken, ["heartbeat"]);
  });

  it("come regardless for a job of its own, once after sleep or downtime, and not twice for a clock set back", async () => {
    await ownJob();
    assert.deepEqual([await wokenBy(14 * MINUTE_MS), await wokenBy(MINUTE_MS)], [[], ["heartbeat"]]);
    assert.deepEqual([await wokenBy(10 * HOUR_MS), await wokenBy(14 * MINUTE_MS)], [["review"], []]);
    await host.restart({ downForMs: 2 * HOUR_MS });
    assert.deepEqual(await wokenBy(0), ["heartbeat"]);
    await host.restart({ downForMs: -5 * DAY_MS });
    assert.deepEqual(await wokenBy(0), []);
    assert.deepEqual([await wokenBy(14 * MINUTE_MS), await wokenBy(MINUTE_MS)], [[], ["heartbeat"]]);
    await host.call("agents.set", { agent, skipQuietCheckIns: true });
    assert.deepEqual(await wokenBy(7 * HOUR_MS), []);
  });

  it("keep their rhythm through a change to summer time and back", async () => {
    const zone = process.env.TZ;
    process.env.TZ = "Europe/Berlin";
    try {
      await ownJob({ heartbeatMinutes: 60, reviewMinutes: 0 });
      for (const change of [Date.UTC(2030, 2, 31, 1), Date.UTC(2030, 9, 27, 1)]) {
        await wokenBy(change - 90 * MINUTE_MS - host.clock.now());
        const counts = [];
        for (let half = 0; half < 6; half++) counts.push((await wokenBy(30 * MINUTE_MS)).length);
        assert.deepEqual(counts, [0, 1, 0, 1, 0, 1]);
      }
    } finally {
      if (zone === undefined) delete process.env.TZ;
      else process.env.TZ = zone;
    }
  });

  it("wait out a pause, and do not pile up behind a slow turn", async () => {
    await ownJob({ heartbeatMinutes: 1 });
    await host.call("settings.set", { key: "paused", value: true });
    for (let step = 0; step < 3; step++) await host.jump(MINUTE_MS);
    assert.match((await host.call("checkIns.list", { agent })).warnings[0], /paused.*wait for it/);
    const finishes: (() => void)[] = [];
    overseer.script = () => new Promise<void>((resolve) => finishes.push(resolve));
    await host.call("settings.set", { key: "paused", value: false });
    await eventually(() => assert.equal(overseer.turns.length, 1));
    for (let step = 0; step < 3; step++) await host.jump(MINUTE_MS);
    finishes[0]();
    assert.deepEqual(await wokenBy(0), ["heartbeat"]);
  });

  it("stop at once at 0, and take extras, which alone can be removed", async () => {
    await ownJob({ heartbeatMinutes: 0 });
    assert.deepEqual(await wokenBy(7 * HOUR_MS), []);
    const { items } = await host.call("checkIns.add", { agent, kind: "review", everyMinutes: 7 });
    assert.deepEqual(
      items.map(({ nextAt }) => nextAt),
      [null, null, host.clock.now() + 7 * MINUTE_MS],
    );
    assert.deepEqual(await wokenBy(7 * MINUTE_MS), ["review"]);
    // Only now is it awake, and its run's credential valid.
    assert.match((await asOverseer("heartbeat", { everyMinutes: 30 })).message, /set your heartbeat to never/);
    await assert.rejects(host.call("checkIns.remove", { agent, checkIn: items[0].id }), /cannot be removed/);
    await host.call("checkIns.remove", { agent, checkIn: items[2].id });
    assert.deepEqual(await wokenBy(HOUR_MS), []);
    await host.call("checkIns.now", { agent });
    assert.deepEqual([await wokenBy(0), await wokenBy(HOUR_MS)], [["heartbeat"], []]);
  });

  it("are estimated for a new overseer as they will be scheduled", async () => {
    const estimates = [];
    for (const heartbeatMinutes of [null, 7, 0]) {
      const { id } = await host.call("agents.create", { kind: "overseer", heartbeatMinutes });
      const { turnsADay, cost } = await host.call("checkIns.estimate", { heartbeatMinutes });
      assert.equal(cost, (await host.call("checkIns.list", { agent: id })).cost);
      estimates.push(turnsADay);
    }
    assert.deepEqual(estimates, [100, 210, 0]);
  });

  it("can be re-paced by the overseer within limits, until the person says otherwise", async () => {
    const pace = async (everyMinutes: number) => (await asOverseer("heartbeat", { everyMinutes })).status;
    assert.deepEqual([await pace(0), await pace(4), await pace(1441), await pace(45)], [400, 400, 400, 200]);
    await host.restart();
    assert.deepEqual(await minutes(), [45, 360]);
    for (const heartbeatMinutes of [20, null]) await host.call("agents.set", { agent, heartbeatMinutes });
    assert.deepEqual(await minutes(), [15, 360]);
    await host.overseerIs("idle");
    const statuses = [];
    for (let everyMinutes = 5; everyMinutes < 11; everyMinutes++) statuses.push(await pace(everyMinutes));
    assert.deepEqual(statuses, [200, 200, 200, 200, 200, 409]);
  });

  it("leave no trace when quiet, and raise a card only from the global overseer", async () => {
    const before = (await host.ledger()).length;
    overseer.script = (turn) => turn.say("All quiet.").then(() => turn.tool("round", {}));
    await host.call("checkIns.now", { agent });
    await wokenBy(0);
    const traces = [(await host.ledger()).slice(before + 1), (await host.call("agents.messages", { agent })).items];
    assert.deepEqual([...traces, await host.inbox()], [[], [], []]);

    const round = { summary: "Two agents fight over a file.", alert: "Look at api" };
    for (let times = 0; times < 2; times++) await asOverseer("round", round);
    await host.call("agents.create", { name: "Billing", scope: "sessions", backend: "scripted", start: true });
    await eventually(() => assert.equal(overseer.opened.length, 2));
    assert.match((await asOverseer("round", { alert: "Mine too" })).json.note, /Only the global/);
    assert.equal((await asOverseer("heartbeat", "", "GET")).json.fleet, undefined);
    overseer.script = (turn) => turn.tool("send", { title: "Another way in", text: "Look." });
    await host.call("checkIns.now", { agent: "Billing" });
    await eventually(async () =>
      assert.equal((await host.call("agents.messages", { agent: "Billing" })).items.length, 1),
    );
    assert.deepEqual(
      (await host.inbox()).map(({ title, body, count }) => [title, body, count]),
      [[round.alert, round.summary, 2]],
    );
    assert.equal((await host.ledger()).findLast(({ action }) => action === "round.reported").summary, "Mine too");
  });

  it("give a brief of 200 sessions that is capped, and still has something of everything", async () => {
    await withStore(host, (store) => {
      const sessions = new Sessions(store, host.clock);
      const failed = { origin: "task", state: "failed", knownBy: "exit-code", detail: "Exit code 1" } as const;
      for (let number = 0; number < 199; number++)
        sessions.ensure({ ...failed, key: `task ${number}`, name: "試験".repeat(40), subject: "x".repeat(300) });
    });
    await host.overseerIs("idle");
    overseer.script = hang;
    for (let times = 0; times < 2; times++) await host.call("inbox.alert", { title: "Held one", key: "held" });
    await (await host.mcp("Builder")).use("send", { text: "The parser is done." });
    const { json: brief } = await asOverseer("heartbeat", "", "GET");
    assert.ok(Buffer.byteLength(JSON.stringify(brief)) <= BRIEF_BYTES);
    assert.equal(brief.sessions.length + brief.leftOut.sessions, 200);
    assert.equal(brief.fleet.states.failed, 199);
    assert.deepEqual(
      [brief.held[0].title, brief.board[0].said, brief.recurredThisWeek[0].times, brief.fleet.failures[0].why],
      ["Held one", "The parser is done.", 2, "Exit code 1"],
    );
  });
});
