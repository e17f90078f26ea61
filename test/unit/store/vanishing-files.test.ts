import assert from "node:assert/strict";
import { join } from "node:path";
import { intercept, MemoryDisk, systemError } from "../../support/faulty-disk";
import { add, FOLDER, journalsOn, open, PREVIOUS, SNAPSHOT, textsIn } from "./notes";

describe("a store whose files vanish or cannot be read", () => {
  let disk: MemoryDisk;
  let bad: Map<string, string>;
  let failing: ReturnType<typeof intercept>;

  const afterKill = () => open(disk.afterPowerLoss({ contents: "lost", names: "lost" }));
  const setAside = (count: number) => join(FOLDER, "set-aside", `unreadable-${count}-overseer.sqlite`);

  beforeEach(async () => {
    disk = new MemoryDisk();
    bad = new Map();
    failing = {
      ...intercept(disk, (step) => {
        step.perform();
        // The fault moves with the file.
        if (step.name === "rename") bad.delete(step.path);
      }),
      read: (path) => (bad.has(path) ? assert.fail(systemError(bad.get(path))) : disk.read(path)),
    };
    const store = await open(disk);
    await add(store, "first");
    await store.close();
  });

  for (const [what, harm] of Object.entries({
    deleted: (path) => disk.remove(path),
    emptied: (path) => disk.truncate(path, 0),
  })) {
    it(`puts back a journal that was ${what} while it was open, and loses nothing`, async () => {
      const store = await open(disk);
      await add(store, "before");
      harm(journalsOn(disk).at(-1));
      await add(store, "after");
      const next = await afterKill();
      assert.deepEqual([textsIn(next), next.recovery], [["first", "before", "after"], undefined]);
    });
  }

  it("refuses a write when its snapshot has gone too, and leaves the folder alone", async () => {
    const store = await open(disk);
    for (const name of disk.list(FOLDER)) disk.remove(join(FOLDER, name));
    await assert.rejects(add(store, "after"), { code: "storage", message: /must be restarted/ });
    await store.close();
    assert.deepEqual(disk.list(FOLDER), []);
  });

  it("rebuilds an unreadable snapshot from the previous one, and overwrites none", async () => {
    for (const count of [1, 2]) {
      const bytes = disk.read(SNAPSHOT);
      bad.set(SNAPSHOT, "EIO");
      const store = await open(failing);
      assert.ok(store.recovery.includes(`${setAside(count)}. Nothing is missing.`), store.recovery);
      assert.deepEqual([textsIn(store)[0], disk.read(setAside(count))], ["first", bytes]);
      await add(store, `note ${count}`);
      await store.close();
    }
  });

  it("keeps a snapshot that became unreadable while it was open", async () => {
    const store = await open(failing);
    const bytes = disk.read(SNAPSHOT);
    await add(store, "second");
    bad.set(SNAPSHOT, "EIO");
    await store.close();
    assert.deepEqual([disk.read(setAside(1)), textsIn(await afterKill())], [bytes, ["first", "second"]]);
  });

  it("refuses, untouched, when permission is lacking or neither snapshot can be read", async () => {
    const before = disk.contents();
    bad.set(SNAPSHOT, "EACCES");
    await assert.rejects(open(failing), { code: "storage", message: /EACCES/ });
    bad.set(SNAPSHOT, "EIO").set(PREVIOUS, "EIO");
    await assert.rejects(open(failing), { code: "storage", message: /unreadable.*"Restore"/ });
    assert.deepEqual(disk.contents(), before);
  });
});
