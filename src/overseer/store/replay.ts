import type { JournalContents, JournalRecord } from "./journal-file";
import type { MemoryDatabase } from "./memory-database";

/** Where the good records end. */
export interface Position {
  /** The last transaction. */
  number: number;
  /** The journal that the next record belongs in, by its first number. */
  journal: number;
  journalSizeBytes: number;
}

interface Replayed {
  position: Position;
  journalFault: "missing" | "damaged" | undefined;
}

/** Applies the records after `snapshotNumber`, up to `lastNumber` or the first that is damaged. */
export function replay(
  database: MemoryDatabase,
  journals: ReadonlyMap<number, JournalContents>,
  snapshotNumber: number,
  lastNumber: number,
): Replayed {
  let applying: JournalRecord | undefined;

  function applyUntil(misfit: JournalRecord | undefined): Replayed {
    // Each snapshot starts a journal, and each journal starts where the one before it ends.
    let position: Position = { number: snapshotNumber, journal: snapshotNumber + 1, journalSizeBytes: 0 };
    let journalFault: Replayed["journalFault"] = journals.has(position.journal) ? undefined : "missing";
    for (const [first, { lines }] of journals) {
      if (first !== position.number + 1) continue;
      position = { number: position.number, journal: first, journalSizeBytes: 0 };
      journalFault = undefined;
      for (const { record, end } of lines) {
        if (position.number >= lastNumber) break;
        if (record?.first !== position.number + 1 || record === misfit) {
          journalFault = "damaged";
          break;
        }
        applying = record;
        apply(database, record);
        applying = undefined;
        position.number += record.transactions.length;
        position.journalSizeBytes = end;
      }
    }
    return { position, journalFault };
  }

  try {
    // One transaction for them all, since each copies the pages that it changes.
    return database.atomically(() => applyUntil(undefined));
  } catch (error) {
    const misfit = applying;
    if (!misfit) throw error;
    // That record does not fit this snapshot. It is set aside and reported like any other damage.
    return database.atomically(() => applyUntil(misfit));
  }
}

function apply(database: MemoryDatabase, { transactions }: JournalRecord): void {
  for (const transaction of transactions) {
    for (const [sql, params] of transaction) {
      if (params) database.replay(sql, params);
      else database.script(sql);
    }
  }
}
