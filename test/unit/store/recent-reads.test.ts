import assert from "node:assert/strict";
import fc from "fast-check";
import { z } from "zod";
import { jsonColumn } from "../../../src/overseer/store/columns";
import { loadSqlite } from "../../../src/overseer/store/memory-database";
import { MemoryDisk } from "../../support/faulty-disk";
import { open } from "./notes";

const TABLES = ["CREATE TABLE a (n INTEGER UNIQUE)", "CREATE TABLE b (n INTEGER PRIMARY KEY) WITHOUT ROWID"];
const INDIRECT = [
  "CREATE VIEW c AS SELECT n FROM b",
  "CREATE TRIGGER copying AFTER INSERT ON a BEGIN INSERT OR IGNORE INTO b VALUES (new.n + 1); END",
];
const WRITES = [
  "INSERT OR IGNORE INTO a VALUES (?)",
  "INSERT OR IGNORE INTO B VALUES (?)",
  "DELETE FROM a WHERE n = ?",
  "DELETE FROM b WHERE n = ?",
  "DELETE FROM a WHERE n >= ? AND n IN (SELECT n FROM b)",
];
const READS = ["SELECT n FROM A", "SELECT n FROM b", "SELECT n FROM a EXCEPT SELECT n FROM b"];
const numberRow = z.object({ n: z.int() });

describe("results that the store keeps", () => {
  for (const [name, schema, reads] of [
    ["tables", TABLES, READS],
    ["views and triggers", [...TABLES, ...INDIRECT], [...READS, "SELECT n FROM c"]],
  ] as const) {
    it(`are always what plain SQLite gives, for ${name}`, async () => {
      const { Database } = await loadSqlite();
      const step = fc.tuple(fc.constantFrom(...WRITES), fc.nat(2), fc.boolean());
      const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), async (steps) => {
        const store = await open(new MemoryDisk(), { migrations: [schema] });
        const plain = new Database().run(schema.join(";"));
        const compare = () => {
          for (const sql of reads.map((read) => `${read} ORDER BY n`))
            assert.deepEqual(
              store.all(numberRow, sql).map(({ n }) => n),
              plain.exec(sql)[0]?.values.flat() ?? [],
            );
        };
        for (const [sql, value, isUndone] of steps) {
          const work = () => {
            plain.run("BEGIN").run(sql, [value]);
            assert.equal(store.run(sql, [value]), plain.getRowsModified());
            compare();
            plain.run(isUndone ? "ROLLBACK" : "COMMIT");
            if (isUndone) throw new RangeError("Undone");
          };
          if (isUndone) assert.throws(() => store.transaction(work), RangeError);
          else work();
          compare();
        }
        plain.close();
        await store.close();
      });
      await fc.assert(property, { seed: 11, numRuns: 10 });
    });
  }

  it("are not changed by a caller who changes its copy", async () => {
    const store = await open(new MemoryDisk());
    const row = z.object({ list: jsonColumn(z.array(numberRow)) });
    const read = () => store.get(row, `SELECT '[{"n":1}]' AS list`);
    read().list[0].n = 2;
    read().list.pop();
    assert.deepEqual(read(), { list: [{ n: 1 }] });
  });
});
