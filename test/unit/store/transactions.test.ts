import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { z } from "zod";
import { booleanColumn, jsonColumn } from "../../../src/overseer/store/columns";
import type { OpenStore } from "../../../src/overseer/store/open-store";
import { intercept, MemoryDisk } from "../../support/faulty-disk";
import { add, FORMAT_1, numbered, open, textsIn } from "./notes";

const migrations = [
  ...FORMAT_1,
  [
    "CREATE TABLE things (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
    "CREATE TABLE removed (key TEXT)",
    "CREATE VIEW bin AS SELECT key FROM removed",
    "CREATE TRIGGER binning INSTEAD OF INSERT ON bin BEGIN INSERT INTO removed VALUES (new.key); END",
  ],
];

describe("transactions", () => {
  let disk: MemoryDisk;
  let store: OpenStore;
  let steps: string[];
  let events: string[][];
  let logged: string[];
  /** Opens the files as a kill would leave them, so that the journal is replayed. */
  const replayed = () => open(disk.afterPowerLoss({ contents: "lost", names: "lost" }), { migrations });

  beforeEach(async () => {
    [disk, steps, events, logged] = [new MemoryDisk(), [], [], []];
    const counting = intercept(disk, (step) => {
      steps.push(step.name);
      step.perform();
    });
    store = await open(counting, { migrations, log: (_, message) => logged.push(message) });
    store.onChange((tables) => events.push([...tables].sort()));
    steps.length = 0;
  });

  it("renames columns to camelCase before the schema parses them", () => {
    const row = z.object({ heldUntil: z.number(), isOpen: booleanColumn, someJson: jsonColumn(z.array(z.string())) });
    const sql = "SELECT ? AS held_until, ? AS is_open, ? AS some_json";
    assert.deepEqual(store.get(row, sql, [5, true, '["a"]']), { heldUntil: 5, isOpen: true, someJson: ["a"] });
    assert.equal(store.get(row, `${sql} WHERE FALSE`, [5, true, "[]"]), undefined);
    assert.throws(() => store.get(row, sql, [5, 2, "[]"]), { code: "internal", message: /isOpen/ });
    assert.throws(() => store.all(row, sql, [5, 1, "[oops"]), { code: "internal", message: /JSON.*someJson/s });
  });

  it("repeats no read from before a write or its undoing, wherever in the nesting the first write comes", () => {
    const seen = [textsIn(store)];
    const insert = (text: string) => store.run("INSERT INTO notes (text) VALUES (?)", [text]);
    const undone = (work: () => unknown) =>
      assert.throws(
        () =>
          store.transaction(() => {
            work();
            seen.push(textsIn(store));
            throw new Error("Undo");
          }),
        /Undo/,
      );
    undone(() => {
      undone(() => {});
      store.transaction(() => insert("inner"));
      undone(() => insert("undone"));
    });
    assert.deepEqual([...seen, textsIn(store)], [[], [], ["inner", "undone"], ["inner"], []]);
  });

  it("shares one sync and one event among the transactions of a turn, and tells only after the sync", async () => {
    store.onChange(() => steps.push("event"));
    const saved = [add(store, "one"), add(store, "two")];
    assert.equal(store.run("INSERT INTO things VALUES ('a', 1), ('b', 2)"), 2);
    assert.deepEqual(steps, []);
    await Promise.all(saved);
    assert.deepEqual([steps, events], [["append", "sync", "event"], [["notes", "things"]]]);
  });

  it("writes with nobody waiting", async () => {
    store.run("INSERT INTO notes (text) VALUES ('unwatched')");
    await nextTurn();
    assert.deepEqual(textsIn(await replayed()), ["unwatched"]);
  });

  it("costs no write and no event when no row changes", async () => {
    assert.equal(store.run("UPDATE notes SET text = 'x' WHERE seq = 9"), 0);
    store.transaction(() => store.run("DELETE FROM notes") + textsIn(store).length);
    await store.durable();
    await nextTurn();
    assert.deepEqual([steps, events], [[], []]);
  });

  it("gives rows the same numbers on replay after ignored and failed inserts", async () => {
    await add(store, "one");
    assert.equal(store.run("INSERT OR IGNORE INTO notes (text) VALUES ('one')"), 0);
    assert.throws(() => store.run("INSERT OR FAIL INTO notes (text) VALUES ('half'), ('one')"), /UNIQUE/);
    await add(store, "two");
    const rowsOf = (from) => from.all(z.any(), "SELECT * FROM notes ORDER BY seq");
    assert.deepEqual(rowsOf(await replayed()), rowsOf(store));
    assert.deepEqual(textsIn(store), ["one", "two"]);
  });

  it("journals and reports a bare DELETE, and changes that only a trigger makes", async () => {
    store.run("INSERT INTO things VALUES ('a', 1)");
    await store.durable();
    assert.equal(store.run("DELETE FROM things"), 1);
    store.run("INSERT INTO bin VALUES ('a')");
    await store.durable();
    assert.deepEqual(events, [["things"], ["removed", "things"]]);
    const keys = "SELECT 'kept' AS key FROM things UNION ALL SELECT key FROM removed";
    assert.deepEqual((await replayed()).all(z.any(), keys), [{ key: "a" }]);
  });

  it("undoes only its own part when a nested transaction throws, and all of it when the outer one does", async () => {
    const failing = (work) => () =>
      store.transaction(() => {
        work();
        throw new Error("changed my mind");
      });
    const result = store.transaction(() => {
      void add(store, "before");
      assert.throws(failing(() => store.run("INSERT INTO things VALUES ('inner', 1)")));
      store.transaction(() => void add(store, "after"));
      return 7;
    });
    assert.throws(failing(() => store.transaction(() => void add(store, "undone"))));
    await store.durable();
    assert.deepEqual([result, events], [7, [["notes"]]]);
    for (const from of [store, await replayed()]) {
      assert.deepEqual([textsIn(from), from.all(z.any(), "SELECT * FROM things")], [["before", "after"], []]);
    }
  });

  it("refuses an asynchronous transaction and undoes its start", () => {
    assert.throws(() => store.transaction(async () => add(store, "early")), /cannot be asynchronous/);
    assert.deepEqual(textsIn(store), []);
  });

  it("reads back any value as it was bound, before and after a replay", async () => {
    const awkward = ["a\0b", "\0", "\ufeffmark", "\ufeff", "line\n\u2028", "'; DROP TABLE things; --", "😀", "", null];
    const bytes = [new Uint8Array(), new Uint8Array([0, 10, 255])];
    const anyValue = fc.oneof(fc.string({ unit: "binary" }), fc.double({ noNaN: true, noDefaultInfinity: true }));
    const random = fc.sample(anyValue, { seed: 3, numRuns: 200 }).filter((value) => value !== 0);
    const same = [...awkward, ...bytes, 2 ** 53 - 1, 0.1, "x".repeat(1_000_000), ...random].map((one) => [one, one]);
    const cases = [...same, ["a\ud800b\udc00", "a\ufffdb\ufffd"], [-0, 0], [false, 0]];
    for (const [key, [value]] of cases.entries()) store.run("INSERT INTO things VALUES (?, ?)", [key, value]);
    await store.durable();
    for (const from of [store, await replayed()]) {
      for (const [key, [value, expected]] of cases.entries()) {
        const found = from.get(z.any(), "SELECT value FROM things WHERE key = ? AND value IS ?", [key, value]);
        assert.deepEqual(found, { value: expected });
      }
    }
  });

  it("refuses what it could not replay, and changes nothing", async () => {
    for (const value of [NaN, Infinity, undefined, 1n, {}]) {
      assert.throws(() => store.run("INSERT INTO things VALUES ('a', ?)", [value]), /cannot hold/);
    }
    for (const value of ["random()", "CURRENT_TIMESTAMP", "unixepoch()", "date('now')", "last_insert_rowid()"]) {
      assert.throws(() => store.run(`INSERT INTO things VALUES ('a', ${value})`), /cannot replay/);
    }
    assert.throws(() => store.run("INSERT OR ROLLBACK INTO things VALUES ('a', 1)"), /cannot replay/);
    assert.throws(() => store.run("INSERT INTO things VALUES ('a', 1); DELETE FROM notes"), /one statement/);
    assert.throws(() => store.run("DROP TABLE things"), /else a migration/);
    for (const sql of ["PRAGMA user_version = 9", "WITH x AS (SELECT 1) INSERT INTO things VALUES ('a', 1)"]) {
      assert.throws(() => store.all(z.any(), sql), /`run` for an INSERT/);
    }
    await nextTurn();
    assert.deepEqual([store.all(z.any(), "SELECT * FROM things"), steps], [[], []]);
  });

  it("keeps working with more distinct statements than it caches", async () => {
    for (const text of numbered(600)) store.run(`INSERT INTO notes (text) VALUES ('${text}')`);
    assert.deepEqual(textsIn(store), numbered(600));
  });

  it("tells the other listeners when one throws, and none that has stopped listening", async () => {
    const heard = [];
    store.onChange(() => assert.fail("broken listener"));
    store.onChange(() => heard.push("stopped"))();
    store.onChange(() => heard.push("last"));
    await add(store, "one");
    assert.deepEqual(heard, ["last"]);
    assert.match(logged.join(), /broken listener/);
  });

  it("saves what is waiting when it closes, and refuses work afterwards", async () => {
    const saved = add(store, "last");
    await Promise.all([store.close(), store.close(), saved]);
    assert.throws(() => textsIn(store), { code: "storage", message: /closed/ });
    assert.deepEqual(textsIn(await replayed()), ["last"]);
  });
});
