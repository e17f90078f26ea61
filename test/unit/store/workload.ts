import assert from "node:assert/strict";
import { join } from "node:path";
import { z } from "zod";
import { add, archiveOf, FORMAT_1, FORMAT_2, numbered, open } from "./notes";

export type Outcome = { kind: "acknowledged" | "refused"; texts: string[] };

/** Writes two notes in one transaction, and reports what the store said of them. */
export async function writePair(store, name, report: (outcome: Outcome) => void) {
  const texts = [`${name} first`, `${name} second`];
  store.transaction(() => void add(store, ...texts));
  await store.durable().then(
    () => report({ kind: "acknowledged", texts }),
    (error) => report({ kind: "refused", texts: rethrowUnlessStorage(error) ?? texts }),
  );
}

/** A store's whole life: creation, writes, a migration, moves to the archive, and snapshots on stopping. */
export async function liveOneLife(disk, home, report: (outcome: Outcome) => void) {
  for (const migrations of [FORMAT_1, FORMAT_2]) {
    const opening = () => open(disk, { folder: join(home, "store"), migrations });
    const store = await opening().catch((error) => rethrowUnlessStorage(error) ?? opening());
    const [one, two, three, four] = numbered(4, `format ${migrations.length} pair`);
    await writePair(store, one, report);
    await Promise.all([writePair(store, two, report), writePair(store, three, report)]);
    await archiveIn(home, store, disk).moveOld({ keep: 2 }).catch(rethrowUnlessStorage);
    await writePair(store, four, report);
    await store.close();
  }
}

/** Opens what a fault left behind, and checks every promise of the store against what it had said. */
export async function checkSurvivor(disk, home, outcomes: Outcome[]) {
  const store = await open(disk, { folder: join(home, "store"), migrations: FORMAT_2 });
  assert.equal(store.recovery, undefined);
  const archive = archiveIn(home, store, disk);
  const everything = () => archive.page({ limit: 1_000_000 });
  const rows = everything();
  const found = new Set(rows.map(({ text }) => text));
  assert.equal(found.size, rows.length, "a row is there twice");
  for (const { kind, texts } of outcomes) {
    for (const text of texts) assert.equal(found.has(text), kind === "acknowledged", `${text} was ${kind}`);
  }
  for (const text of found) {
    assert.ok(found.has(text.replace(/\w+$/, "first")) && found.has(text.replace(/\w+$/, "second")), `half of ${text}`);
  }
  await archive.moveOld({ keep: 0 });
  assert.deepEqual(everything(), rows);
  assert.deepEqual(store.all(z.any(), "SELECT * FROM pragma_integrity_check"), [{ integrityCheck: "ok" }]);
  await store.close();
  return rows;
}

export function archiveIn(home, store, disk) {
  return archiveOf(store, disk, { folder: join(home, "archive", "notes") });
}

function rethrowUnlessStorage(error) {
  if (error.code !== "storage") throw error;
}
