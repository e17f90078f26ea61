import assert from "node:assert/strict";
import { join } from "node:path";
import fc from "fast-check";
import { z } from "zod";
import type { Archive } from "../../../src/overseer/store/archive";
import type { OpenStore } from "../../../src/overseer/store/open-store";
import { intercept, MemoryDisk, systemError } from "../../support/faulty-disk";
import { add, archiveOf, FOLDER, FORMAT_2, flipBit, HOME, numbered, open, textsIn } from "./notes";

const ARCHIVE = join(HOME, "archive", "notes");
const seqsOf = (rows) => rows.map(({ seq }) => seq);

describe("the archive", () => {
  let disk: MemoryDisk;
  let store: OpenStore;
  let archive: Archive<{ seq: number }>;
  let refusing: boolean;
  const files = () => disk.list(ARCHIVE).filter((name) => name.endsWith(".rows"));

  function filesReadBy(work) {
    const read = [];
    disk.read = (path) => {
      if (path.endsWith(".rows")) read.push(path);
      return MemoryDisk.prototype.read.call(disk, path);
    };
    work();
    delete disk.read;
    return read.length;
  }

  beforeEach(async () => {
    [disk, refusing] = [new MemoryDisk(), false];
    const faulty = intercept(disk, (step) => {
      if (refusing && step.name === "append") throw systemError("ENOSPC");
      step.perform();
    });
    store = await open(faulty, { migrations: FORMAT_2 });
    archive = archiveOf(store, disk);
  });

  it("does nothing until a whole batch is due", async () => {
    await add(store, ...numbered(19));
    const before = disk.contents();
    assert.equal(await archive.moveOld({ keep: 10 }), 0);
    assert.deepEqual(disk.contents(), before);
    await add(store, "one more");
    assert.deepEqual(await Promise.all([archive.moveOld({ keep: 10 }), archive.moveOld({ keep: 10 })]), [10, 0]);
    assert.deepEqual([textsIn(store).length, textsIn(store)[0]], [10, "note 11"]);
  });

  it("opens only the files that a page needs", async () => {
    await add(store, ...numbered(2100));
    assert.equal(await archive.moveOld({ keep: 100 }), 2000);
    assert.equal(files().length, 4);
    const fresh = archiveOf(store, disk);
    for (const [request, firstSeq, reads] of [
      [{ limit: 100 }, 2100, 0],
      [{ limit: 150 }, 2100, 1],
      [{ limit: 50, before: 700 }, 699, 1],
      [{ limit: 50, before: 510 }, 509, 2],
      [{ limit: 50, equal: { text: "note 7" } }, 7, 1],
      [{ limit: 50, equal: { written_by: "a stranger" } }, undefined, 0],
    ]) {
      const count = filesReadBy(() => assert.equal(fresh.page(request)[0]?.seq, firstSeq));
      assert.equal(count, reads, JSON.stringify(request));
    }
    disk.remove(join(ARCHIVE, "index"));
    assert.deepEqual(seqsOf(archiveOf(store, disk).page({ limit: 5, equal: { text: "note 7" } })), [7]);
  });

  it("pages like one table, whatever was moved and in whatever order", async () => {
    const step = fc.record({ added: fc.nat(8), closed: fc.array(fc.nat(), { maxLength: 6 }), keep: fc.nat(3) });
    const model = [];
    for (const { added, closed, keep } of fc.sample(step, { seed: 7, numRuns: 40 })) {
      for (let count = 0; count <= added; count++) {
        model.push({ seq: model.length + 1, text: `note ${model.length}`, writtenBy: "nobody" });
        void add(store, model.at(-1).text);
      }
      for (const row of closed.map((index) => model[index % model.length])) {
        store.run("UPDATE notes SET written_by = NULL WHERE seq = ?", [row.seq]);
        row.writtenBy = null;
      }
      await archive.moveOld({ keep, where: "written_by IS NULL OR FALSE" });
    }
    assert.ok(files().length > 10);
    for (const writtenBy of [undefined, null, "nobody"]) {
      const paged = [];
      const nextPage = () => archive.page({ before: paged.at(-1)?.seq, limit: 7, equal: { writtenBy } });
      for (let page = nextPage(); page.length > 0; page = nextPage()) paged.push(...page);
      assert.deepEqual(paged, model.filter((row) => writtenBy === undefined || row.writtenBy === writtenBy).reverse());
    }
  });

  it("gives the schema the same row from a file as from the database", async () => {
    store.run("INSERT INTO notes (text, written_by) VALUES (?, ?)", ["\ufeffa\0\n😀", new Uint8Array([0, 10])]);
    const typed = archiveOf(store, disk, { row: z.object({ text: z.string(), writtenBy: z.instanceof(Uint8Array) }) });
    const before = typed.page({ limit: 1 });
    assert.equal(await typed.moveOld({ keep: 0 }), 1);
    assert.deepEqual(typed.page({ limit: 1, equal: { written_by: new Uint8Array([0, 10]) } }), before);
  });

  it("gives old files the default of a column that was added later", async () => {
    await add(store, "old");
    await archive.moveOld({ keep: 0 });
    await store.close();
    const migrations = [...FORMAT_2, ["ALTER TABLE notes ADD COLUMN is_read INTEGER NOT NULL DEFAULT 1"]];
    const rows = archiveOf(await open(disk, { migrations }), disk).page({ limit: 5, equal: { is_read: true } });
    assert.deepEqual(rows, [{ seq: 1, text: "old", writtenBy: "nobody", isRead: 1 }]);
  });

  it("shows and keeps one copy, the latest, of a row that changed after a move was cut short", async () => {
    await add(store, "one", "two");
    refusing = true;
    await assert.rejects(archive.moveOld({ keep: 0 }), /disk is full/);
    refusing = false;
    assert.equal(files().length, 1);
    store.run("UPDATE notes SET text = 'changed' WHERE seq = 1");
    for (const where of ["FALSE", "seq = 1", "TRUE"]) {
      await archive.moveOld({ keep: 0, where });
      assert.deepEqual(seqsOf(archive.page({ limit: 5 })), [2, 1]);
      assert.deepEqual(seqsOf(archive.page({ limit: 5, equal: { text: "changed" } })), [1]);
      assert.deepEqual(archive.page({ limit: 5, equal: { text: "one" } }), []);
    }
    assert.deepEqual(textsIn(store), []);
  });

  it("keeps the rows in the database when the file cannot be written", async () => {
    await add(store, "one");
    disk.capacityBytes = disk.usedBytes + 10;
    await assert.rejects(archive.moveOld({ keep: 0 }), { code: "storage", message: /not archived: the disk is full/ });
    assert.deepEqual([textsIn(store), disk.list(ARCHIVE)], [["one"], []]);
  });

  it("leaves out only a damaged row, and logs that once", async () => {
    const logged = [];
    await add(store, ...numbered(3));
    await archive.moveOld({ keep: 0 });
    flipBit(disk, join(ARCHIVE, files()[0]));
    const logging = archiveOf(store, disk, { log: (_, message) => logged.push(message) });
    for (const _ of ["once", "again"]) assert.deepEqual(seqsOf(logging.page({ limit: 5 })), [3, 1]);
    assert.deepEqual([logged.length, logged[0].includes(files()[0])], [1, true]);
  });

  it("numbers new rows after the archived ones when the store was started afresh", async () => {
    await add(store, "one", "two");
    await archive.moveOld({ keep: 0 });
    await store.close();
    for (const name of disk.list(FOLDER)) disk.remove(join(FOLDER, name));
    const fresh = await open(disk);
    const again = archiveOf(fresh, disk);
    await add(fresh, "three");
    assert.deepEqual(seqsOf(archiveOf(await open(disk), disk).page({ limit: 5 })), [3, 2, 1]);
    assert.equal(await again.moveOld({ keep: 0 }), 1);
  });

  it("takes only real columns as a filter", () => {
    assert.throws(() => archive.page({ limit: 1, equal: { "1 OR text": "x" } }), /no column named 1 OR text/);
  });
});
