import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import type { OpenStore } from "../../../src/overseer/store/open-store";
import { FakeClock } from "../../support/fake-clock";
import { intercept, MemoryDisk, systemError } from "../../support/faulty-disk";
import { add, FOLDER, FORMAT_2, flipBit, journalsOn, numbered, open, SNAPSHOT, textsIn } from "./notes";

const FULL = { code: "storage", message: /not saved: the disk is full\. Free some space/ };

describe("a disk that refuses", () => {
  let disk: MemoryDisk;
  let store: OpenStore;
  let clock: FakeClock;
  let logged: string[];
  let failing: string[];
  const leaveRoom = (bytes) => {
    disk.capacityBytes = disk.usedBytes + bytes;
  };

  beforeEach(async () => {
    [disk, clock, logged, failing] = [new MemoryDisk(), new FakeClock(), [], []];
    const faulty = intercept(disk, (step) => {
      if (failing.includes(step.name)) throw systemError("EIO");
      step.perform();
    });
    store = await open(faulty, { clock, log: (_, message) => logged.push(message) });
    await add(store, "kept");
  });

  it("undoes every transaction that shared the sync, keeps reading, and writes again once there is room", async () => {
    const events = [];
    store.onChange((tables) => events.push(tables));
    leaveRoom(20);
    await Promise.all([assert.rejects(add(store, "refused"), FULL), assert.rejects(add(store, "also"), FULL)]);
    await store.durable();
    assert.deepEqual([textsIn(store), events], [["kept"], []]);
    leaveRoom(Infinity);
    await add(store, "later");
    const reopened = await open(disk);
    assert.deepEqual([textsIn(reopened), reopened.recovery], [["kept", "later"], undefined]);
  });

  it("logs a refusal that nobody waits for, with no unhandled rejection", async () => {
    const unhandled = [];
    const note = (reason) => unhandled.push(reason);
    process.on("unhandledRejection", note);
    leaveRoom(0);
    void add(store, "refused");
    await nextTurn();
    await nextTurn();
    process.off("unhandledRejection", note);
    assert.deepEqual(unhandled, []);
    assert.match(logged.join(), /disk is full/);
  });

  it("closes, opens and reads while the disk is full, leaving no half-written file", async () => {
    leaveRoom(100);
    await store.close();
    assert.deepEqual(textsIn(await open(disk)), ["kept"]);
    assert.deepEqual(
      disk.list(FOLDER).filter((name) => !/\.(sqlite|journal)$/.test(name)),
      [],
    );
  });

  it("neither migrates nor repairs with no room, and does both once there is some", async () => {
    leaveRoom(0);
    await assert.rejects(open(disk, { migrations: FORMAT_2 }), /disk is full/);
    assert.deepEqual(textsIn(await open(disk)), ["kept"]);
    flipBit(disk, SNAPSHOT);
    await assert.rejects(open(disk), /cannot be opened: the disk is full/);
    leaveRoom(Infinity);
    const repaired = await open(disk, { migrations: FORMAT_2 });
    assert.deepEqual(textsIn(repaired), ["kept"]);
    assert.match(repaired.recovery, /was damaged/);
  });

  for (const [when, next] of [
    ["the next write", () => add(store, "later")],
    ["closing", () => store.close()],
  ]) {
    it(`hides a record that it could not cut off, and cuts it at ${when}`, async () => {
      failing.push("sync", "truncate");
      await assert.rejects(add(store, "refused"), /may not have been saved: EIO/);
      assert.deepEqual(textsIn(store), ["kept"]);
      failing.length = 0;
      await next();
      const reopened = await open(disk);
      assert.deepEqual([textsIn(reopened).includes("refused"), reopened.recovery], [false, undefined]);
    });
  }

  it("shows nothing stale while it cannot reload, and reads again when it can", async () => {
    failing.push("append");
    disk.read = () => {
      throw systemError("EIO");
    };
    await assert.rejects(add(store, "refused"), /not saved: EIO/);
    assert.throws(() => textsIn(store), { code: "storage", message: /cannot be read: EIO/ });
    delete disk.read;
    assert.deepEqual(textsIn(store), ["kept"]);
  });

  it("acknowledges writes when only the snapshot fails, and tries it again a minute later", async () => {
    const before = disk.read(SNAPSHOT);
    failing.push("rename");
    await add(store, ...numbered(1000));
    assert.match(logged.join(), /No snapshot was written/);
    failing.length = 0;
    await add(store, "too soon");
    assert.deepEqual(disk.read(SNAPSHOT), before);
    clock.advance(MINUTE_MS);
    await add(store, "late enough");
    assert.ok(disk.read(SNAPSHOT).includes("late enough"));
    flipBit(disk, SNAPSHOT);
    assert.equal(textsIn(await open(disk)).length, 1003);
  });

  it("stays within two snapshots and two journals however long it runs", async () => {
    for (const round of numbered(3)) await add(store, ...numbered(1000, round));
    assert.deepEqual([disk.list(FOLDER).length, journalsOn(disk).length, textsIn(store).length], [4, 2, 3001]);
  });

  it("gives back the room that deleted rows took", async () => {
    await add(store, "x".repeat(500_000));
    store.run("DELETE FROM notes");
    await store.close();
    assert.ok(disk.sizeBytes(SNAPSHOT) < 50_000);
  });
});
