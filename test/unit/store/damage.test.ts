import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { intercept, MemoryDisk, systemError } from "../../support/faulty-disk";
import { add, FOLDER, FORMAT_1, FORMAT_2, flipBit, journalsOn, open, PREVIOUS, SNAPSHOT, textsIn } from "./notes";

const ALL = ["in both", "in the snapshot", "journalled 1", "journalled 2", "journalled 3"];
const DAMAGE = {
  "a flipped bit": flipBit,
  "a flipped bit in its number": (disk, path) => flipBit(disk, path, disk.sizeBytes(path) - 65),
  "no bytes": (disk, path) => disk.truncate(path, 0),
  "half of its bytes": (disk, path) => disk.truncate(path, disk.sizeBytes(path) >> 1),
  "no file": (disk, path) => disk.remove(path),
};

function copyNamedIn(disk, recovery) {
  const [name] = disk.list(join(FOLDER, "set-aside"));
  assert.ok(recovery.includes(join(FOLDER, "set-aside", name)), recovery);
  return disk.read(join(FOLDER, "set-aside", name));
}

async function assertRefusedUntouched(disk, message, options = {}) {
  const steps = [];
  const watched = intercept(disk, (step) => steps.push(`${step.name} ${step.path}`));
  for (const _ of ["once", "again"]) await assert.rejects(open(watched, options), { code: "storage", message });
  assert.deepEqual(steps, []);
}

describe("opening a store", () => {
  let disk: MemoryDisk;
  let journal: string;

  // As a kill leaves it: two snapshots, and three records that only the journal holds.
  beforeEach(async () => {
    disk = new MemoryDisk();
    for (const text of ALL.slice(0, 2)) {
      const store = await open(disk);
      await add(store, text);
      await store.close();
    }
    const store = await open(disk);
    for (const text of ALL.slice(2)) await add(store, text);
    journal = journalsOn(disk).at(-1);
  });

  it("quietly drops a last record that is torn at any byte, and goes on after it", async () => {
    const whole = disk.read(journal);
    for (let size = whole.lastIndexOf("\n", -2) + 1; size < whole.length; size++) {
      const torn = disk.afterPowerLoss({ contents: "kept", names: "kept" });
      torn.truncate(journal, size);
      // With no room for a snapshot, which would hide a tail that was left in place.
      torn.capacityBytes = torn.usedBytes + 500;
      await add(await open(torn), "next");
      const store = await open(torn);
      assert.deepEqual([textsIn(store), store.recovery], [[...ALL.slice(0, 4), "next"], undefined]);
    }
  });

  for (const [what, damage] of Object.entries(DAMAGE)) {
    it(`rebuilds a snapshot with ${what} from the previous one and the journals`, async () => {
      damage(disk, SNAPSHOT);
      const damaged = disk.contents().get(SNAPSHOT);
      const store = await open(disk);
      assert.deepEqual(textsIn(store), ALL);
      assert.match(store.recovery, /overseer\.sqlite\) was (damaged|missing).*Nothing is missing\.$/);
      if (damaged) assert.deepEqual(copyNamedIn(disk, store.recovery), damaged);
      damage(disk, SNAPSHOT);
      assert.deepEqual(textsIn(await open(disk)), ALL, "the good previous snapshot was kept");
    });

    it(`refuses, touching nothing, when both snapshots have ${what}`, async () => {
      for (const path of [SNAPSHOT, PREVIOUS]) damage(disk, path);
      await assertRefusedUntouched(disk, /Nothing was changed.*"Restore" in docs\/storage\.md/);
    });
  }

  it("does not take two empty snapshots and no journal for a new store", async () => {
    for (const path of journalsOn(disk)) disk.remove(path);
    for (const path of [SNAPSHOT, PREVIOUS]) disk.truncate(path, 0);
    await assertRefusedUntouched(disk, /is damaged/);
  });

  it("does not take a file that it may not read for a damaged one", async () => {
    disk.read = () => {
      throw systemError("EACCES");
    };
    await assertRefusedUntouched(disk, /cannot be opened: EACCES/);
  });

  it("goes on with the journal after a mere kill, and writes no snapshot", async () => {
    const snapshot = disk.read(SNAPSHOT);
    await add(await open(disk), "later");
    assert.deepEqual(disk.read(SNAPSHOT), snapshot);
    assert.deepEqual(textsIn(await open(disk)), [...ALL, "later"]);
  });

  it("replaces a damaged previous snapshot with no notice", async () => {
    flipBit(disk, PREVIOUS);
    assert.equal((await open(disk)).recovery, undefined);
    flipBit(disk, SNAPSHOT);
    assert.deepEqual(textsIn(await open(disk)), ALL);
  });

  for (const [where, offsetIn, kept] of [
    ["its first record", () => 30, 2],
    ["its middle", (size) => size >> 1, 3],
    ["its last record", (size) => size - 9, 4],
    ["its last newline", (size) => size - 1, 4],
  ]) {
    it(`sets aside a journal with damage in ${where}, and says that changes may be missing`, async () => {
      flipBit(disk, journal, offsetIn(disk.sizeBytes(journal)));
      const damaged = disk.read(journal);
      const store = await open(disk);
      assert.match(store.recovery, new RegExp(`${basename(journal)}\\) was damaged.*after number ${kept}\\) may be`));
      assert.deepEqual(copyNamedIn(disk, store.recovery), damaged);
      await add(store, "next");
      assert.deepEqual(textsIn(await open(disk)), [...ALL.slice(0, kept), "next"]);
    });
  }

  it("does not replay past a record that is gone", async () => {
    const [first, , third] = disk.read(journal).toString().split("\n");
    disk.write(journal, Buffer.from(`${first}\n${third}\n`));
    const store = await open(disk);
    assert.deepEqual(textsIn(store), ALL.slice(0, 3));
    assert.match(store.recovery, /may be missing/);
  });

  it("says so when the journal is gone", async () => {
    disk.remove(journal);
    assert.match((await open(disk)).recovery, /journal.*was missing.*may be missing/);
  });

  it("reports a recovery on every opening until it is acknowledged", async () => {
    flipBit(disk, SNAPSHOT);
    const { recovery } = await open(disk);
    const store = await open(disk);
    assert.deepEqual([typeof recovery, store.recovery], ["string", recovery]);

    disk.capacityBytes = disk.usedBytes;
    void add(store, "the card");
    await assert.rejects(store.acknowledgeRecovery(), /disk is full/);
    assert.equal((await open(disk)).recovery, recovery, "the card was refused");

    await store.acknowledgeRecovery();
    const later = await open(disk.afterPowerLoss({ contents: "kept", names: "lost" }));
    assert.deepEqual([store.recovery, later.recovery], [undefined, undefined]);
  });

  it("adds a second recovery to one that was never acknowledged", async () => {
    flipBit(disk, SNAPSHOT);
    await open(disk);
    disk.remove(SNAPSHOT);
    assert.match((await open(disk)).recovery, /was damaged.*was missing/s);
  });

  it("refuses a store from a newer version, touching nothing, even when it needs repair", async () => {
    await open(disk, { migrations: FORMAT_2 });
    const newer = /newer version of Overseer \(format 2; this version reads up to 1\).*Update Overseer/;
    await assertRefusedUntouched(disk, newer);
    flipBit(disk, SNAPSHOT);
    await assertRefusedUntouched(disk, newer);
  });

  it("refuses a store that a newer version made and never wrote to", async () => {
    const made = new MemoryDisk();
    await open(made, { migrations: FORMAT_2 });
    await assertRefusedUntouched(made, /newer version/);
  });

  it("leaves the old store whole when a migration fails", async () => {
    const migrations = [...FORMAT_2, ["DELETE FROM notes", "DROP TABLE absent"]];
    await assertRefusedUntouched(disk, /format 3: no such table: absent\. Nothing was changed/, { migrations });
    assert.deepEqual(textsIn(await open(disk)), ALL);
  });

  it("replays the journal before a migration, and runs each migration once", async () => {
    const migrations = [...FORMAT_1, ["UPDATE notes SET text = text || '!'"]];
    await open(disk, { migrations });
    flipBit(disk, SNAPSHOT);
    const expected = ALL.map((text) => `${text}!`);
    for (const _ of ["rebuilt", "reopened"]) assert.deepEqual(textsIn(await open(disk, { migrations })), expected);
  });
});
