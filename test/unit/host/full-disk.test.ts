import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { spoolReport } from "../../../src/overseer/api/spool";
import { lineageOf } from "../../../src/overseer/base/process-table";
import { KEEPER_INTERVAL_MS } from "../../../src/overseer/schedules/keeper";
import { type Disk, systemDisk } from "../../../src/overseer/store/disk";
import { eventually } from "../../support/eventually";
import { systemError } from "../../support/faulty-disk";
import { startTestHost } from "../../support/test-host";
import { withLimits } from "../../support/with-limits";
import { agentAt, idleProcess } from "../terminals/terminal-agent";

const PAUSE = { key: "paused", value: true } as const;

/** A real disk on which appending takes room and removing gives it back, unless something else is taking it all. */
async function hostOnSmallDisk() {
  const room = { freeBytes: Infinity, isContested: false };
  const disk: Disk = {
    ...systemDisk,
    append(path, bytes) {
      const fitting = bytes.subarray(0, room.freeBytes);
      room.freeBytes -= fitting.length;
      systemDisk.append(path, fitting);
      if (fitting.length < bytes.length) throw systemError("ENOSPC");
    },
    remove(path) {
      if (!room.isContested) room.freeBytes += systemDisk.sizeBytes(path) ?? 0;
      systemDisk.remove(path);
    },
  };
  const host = await startTestHost({ disk });
  return {
    host,
    room,
    reserveBytes: () => statSync(join(host.home, "reserve")).size,
    isPaused: async () => (await host.call("settings.get", {})).settings.paused,
    refusal: async () => (await host.call("host.status", {})).storageRefusal,
  };
}

describe("a host on a full disk", () => {
  it("saves a stop and a pause from the reserve, which no other write gets, and makes it again", async () => {
    const { host, room, reserveBytes, isPaused, refusal } = await hostOnSmallDisk();
    const wholeBytes = reserveBytes();
    const assertRefusesAlert = () =>
      assert.rejects(host.call("inbox.alert", { title: "No room" }), { message: /not saved: the disk is full/ });
    room.freeBytes = 0;
    await assertRefusesAlert();
    assert.equal(reserveBytes(), wholeBytes);
    await host.call("agents.stop", { agent: "global" });
    await host.call("settings.set", PAUSE);
    assert.ok(reserveBytes() < wholeBytes);
    assert.match(await refusal(), /cannot save changes: the disk is full/);
    await assertRefusesAlert();

    room.freeBytes = Infinity;
    await host.call("inbox.alert", { title: "Room" });
    assert.deepEqual([reserveBytes(), await refusal()], [wholeBytes, null]);
    await host.restart();
    assert.equal(await isPaused(), true);
  });

  it("pauses in memory when the reserve is no help, says so, and saves the pause once it can", async () => {
    const { host, room, isPaused } = await hostOnSmallDisk();
    const overseer = await host.startOverseer();
    Object.assign(room, { freeBytes: 0, isContested: true });
    await assert.rejects(host.call("settings.set", PAUSE), { message: /is paused, but the pause is not saved/ });
    assert.equal(await isPaused(), true);
    await eventually(async () => assert.deepEqual(await lineageOf(overseer.processes[0].pid), []));
    room.freeBytes = Infinity;
    await host.advance(KEEPER_INTERVAL_MS);
    await host.restart();
    assert.equal(await isPaused(), true);
  });

  it("forgets an unsaved pause on resuming", async () => {
    const { host, room, isPaused } = await hostOnSmallDisk();
    Object.assign(room, { freeBytes: 0, isContested: true });
    await assert.rejects(host.call("settings.set", PAUSE), { code: "storage" });
    await host.settle();
    await host.call("settings.set", { ...PAUSE, value: false });
    room.freeBytes = Infinity;
    await host.advance(KEEPER_INTERVAL_MS);
    assert.equal(await isPaused(), false);
  });
});

describe("hooks' reports on a full disk", () => {
  const refused = (report: Promise<unknown>) => assert.rejects(report, { code: "storage" });

  async function agentsOnFullDisk() {
    const { host, room } = await hostOnSmallDisk();
    const [agent, other] = [await agentAt(host, idleProcess().pid), await agentAt(host, idleProcess().pid)];
    room.freeBytes = 0;
    async function titlesWithRoom() {
      room.freeBytes = Infinity;
      await host.advance(KEEPER_INTERVAL_MS);
      return (await host.inbox()).map(({ title }) => title).sort();
    }
    return { host, room, agent, other, titlesWithRoom };
  }

  it("give their cards once there is room, and none that a later report closed", async () => {
    const { host, agent, other, titlesWithRoom } = await agentsOnFullDisk();
    await refused(agent.showPermission("first"));
    await refused(other.endTurn("Tabs or spaces?"));
    await refused(agent.report({ type: "tool-finished", thread: "", call: "first" }));
    await refused(agent.showPermission("second"));
    await host.advance(KEEPER_INTERVAL_MS);
    assert.deepEqual(await host.inbox(), []);
    assert.deepEqual(await titlesWithRoom(), ["Allow second?", "Tabs or spaces?"]);
    assert.equal((await agent.session()).state, "needs-permission");
    // Its hook has left, so nothing could carry a yes in.
    const approval = async () => (await host.inbox()).find(({ kind }) => kind === "approval");
    await host.call("inbox.answer", { card: (await approval()).id, choices: [1] });
    assert.match((await approval()).reason, /Answer in its terminal/);
  });

  it("are not overtaken by one that finds room", async () => {
    const { room, agent, titlesWithRoom } = await agentsOnFullDisk();
    await refused(agent.showPermission("first"));
    room.freeBytes = Infinity;
    await agent.report({ type: "tool-finished", thread: "", call: "first" });
    assert.deepEqual(await titlesWithRoom(), []);
  });

  it("are heard before the keeper takes their silence for a lost answer", async () => {
    const { host, room } = await hostOnSmallDisk();
    const agent = await agentAt(host, idleProcess().pid);
    const wait = await agent.endTurn("Tabs or spaces?");
    await host.call("inbox.answer", { card: (await host.inbox())[0].id, answer: "Tabs" });
    const { text } = await agent.listen(wait);
    room.freeBytes = 0;
    await refused(agent.prompt(text, false));
    await host.advance(2 * KEEPER_INTERVAL_MS);
    room.freeBytes = Infinity;
    await host.advance(KEEPER_INTERVAL_MS);
    assert.deepEqual(await host.inbox(), []);
  });

  it("are not taken for late ones when the clock was set back before them, and has caught up since", async () => {
    const { host, room, agent, titlesWithRoom } = await agentsOnFullDisk();
    room.freeBytes = Infinity;
    await agent.showPermission();
    room.freeBytes = 0;
    await host.jump(-KEEPER_INTERVAL_MS);
    await refused(agent.prompt("No, format it"));
    assert.deepEqual(await host.advance(KEEPER_INTERVAL_MS).then(titlesWithRoom), []);
    await agent.prompt("Go on");
    room.freeBytes = 0;
    await host.jump(-KEEPER_INTERVAL_MS);
    await refused(agent.endTurn("Tabs or spaces?"));
    assert.deepEqual(await host.advance(KEEPER_INTERVAL_MS).then(titlesWithRoom), ["Tabs or spaces?"]);
  });

  it("take effect once when the hook could spool them too, and never for a caller who may not report", async () => {
    const { host, agent, titlesWithRoom } = await agentsOnFullDisk();
    const ending = (message: string) =>
      ({
        cli: "claude",
        pid: agent.pid,
        folder: host.home,
        at: host.clock.now(),
        event: { type: "turn-ended", message },
      }) as const;
    await refused(host.agent.call("terminals.report", ending("Tabs or spaces?"), { requestKey: "key" }));
    spoolReport(host.home, "key", ending("Tabs or spaces?"));
    await assert.rejects(host.person.call("terminals.report", ending("Red or blue?")), { code: "forbidden" });
    await host.advance(KEEPER_INTERVAL_MS);
    assert.deepEqual(await titlesWithRoom(), ["Tabs or spaces?"]);
    assert.equal((await host.ledger()).filter(({ action }) => action === "card.raised").length, 1);
  });

  for (const [limit, most] of [
    ["spooledReports", 3],
    ["keptReportBytes", 1200],
  ] as const) {
    it(`stay within ${limit}, at the cost of the oldest of the agent that has most`, () =>
      withLimits({ [limit]: most }, async () => {
        const { agent, other, titlesWithRoom } = await agentsOnFullDisk();
        await refused(other.showPermission("other"));
        for (const call of ["a", "b", "c", "d", "e"]) await refused(agent.showPermission(call));
        const titles = await titlesWithRoom();
        assert.deepEqual(titles.slice(-3), ["Allow d?", "Allow e?", "Allow other?"]);
        assert.ok(!titles.includes("Allow a?"), String(titles));
      }));
  }
});
