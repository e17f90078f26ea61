import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { lineageOf } from "../../../src/overseer/base/process-table";
import { KEEPER_INTERVAL_MS } from "../../../src/overseer/schedules/keeper";
import { type Disk, systemDisk } from "../../../src/overseer/store/disk";
import { eventually } from "../../support/eventually";
import { systemError } from "../../support/faulty-disk";
import { startTestHost } from "../../support/test-host";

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
