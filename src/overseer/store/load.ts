import { join } from "node:path";
import { OverseerError } from "../base/errors";
import type { Disk } from "./disk";
import { type JournalRecord, journalName, listJournals, parseJournal } from "./journal-file";
import { MemoryDatabase, type Sqlite } from "./memory-database";
import { PREVIOUS_SNAPSHOT_NAME, readSnapshot, SNAPSHOT_NAME, type SnapshotFault } from "./snapshot-file";
import { newerStoreError, RESTORE_ADVICE } from "./storage-errors";

export interface Source {
  readonly sqlite: Sqlite;
  readonly disk: Disk;
  readonly folder: string;
  /** The newest format that this version can read. */
  readonly format: number;
}

/** Where the good records end. */
export interface Position {
  /** The last transaction. */
  number: number;
  /** The journal that the next record belongs in, by its first number. */
  journal: number;
  journalSizeBytes: number;
}

export interface Loaded {
  readonly database: MemoryDatabase;
  readonly position: Position;
  /** The last transaction in `overseer.sqlite`, or why there is none. */
  readonly snapshot: number | SnapshotFault;
  /** The good records of the journal at `position`. */
  readonly journalBytes: Uint8Array;
  /** What is wrong with the journal at `position`. */
  readonly journalFault: "missing" | "damaged" | undefined;
  /** Journals that cannot be replayed, because records before them are gone. */
  readonly strandedJournals: readonly number[];
}

/** Builds the database from a snapshot and the journals after it. It changes nothing on disk. */
export function load(source: Source, lastNumber = Infinity): Loaded {
  const { sqlite, disk, folder, format } = source;
  const current = readSnapshot(disk, join(folder, SNAPSHOT_NAME));
  const base = typeof current === "object" ? current : readSnapshot(disk, join(folder, PREVIOUS_SNAPSHOT_NAME));
  if (typeof base !== "object") {
    const faults = `${SNAPSHOT_NAME} is ${current} and ${PREVIOUS_SNAPSHOT_NAME} is ${base}`;
    // This fault may pass, so it is reported as the disk's.
    if ([current, base].includes("unreadable")) throw Object.assign(new Error(`EIO: ${faults}`), { code: "EIO" });
    throw new OverseerError(
      "storage",
      `The store in ${folder} cannot be opened: ${faults}. Nothing was changed. ${RESTORE_ADVICE}`,
    );
  }
  const database = new MemoryDatabase(sqlite, base.image);
  try {
    const firsts = listJournals(disk, folder).filter((first) => first > base.number);
    const files = new Map(firsts.map((first) => [first, disk.read(join(folder, journalName(first)))]));
    const journals = new Map([...files].map(([first, bytes]) => [first, parseJournal(bytes)]));
    const found = Math.max(database.format, ...[...journals.values()].map(({ newestFormat }) => newestFormat));
    if (found > format) throw newerStoreError(folder, found, format);

    // Each snapshot starts a journal, and each journal starts where the one before it ends.
    let position: Position = { number: base.number, journal: base.number + 1, journalSizeBytes: 0 };
    let journalFault: Loaded["journalFault"] = journals.has(position.journal) ? undefined : "missing";
    // One commit for them all, since each writes its pages out.
    database.atomically(() => {
      for (const [first, { lines }] of journals) {
        if (first !== position.number + 1) continue;
        position = { number: position.number, journal: first, journalSizeBytes: 0 };
        journalFault = undefined;
        for (const { record, end } of lines) {
          if (position.number >= lastNumber) break;
          if (record?.first !== position.number + 1 || !replay(database, record)) {
            journalFault = "damaged";
            break;
          }
          position.number += record.transactions.length;
          position.journalSizeBytes = end;
        }
      }
    });
    const strandedJournals = firsts.filter((first) => first > position.journal);
    const snapshot = typeof current === "object" ? current.number : current;
    const journalBytes = files.get(position.journal)?.subarray(0, position.journalSizeBytes) ?? new Uint8Array();
    return { database, position, snapshot, journalBytes, journalFault, strandedJournals };
  } catch (error) {
    database.close();
    throw error;
  }
}

function replay(database: MemoryDatabase, record: JournalRecord): boolean {
  try {
    database.atomically(() => {
      for (const [sql, params] of record.transactions.flat()) {
        if (params) database.replay(sql, params);
        else database.script(sql);
      }
    });
    return true;
  } catch {
    // The record does not fit this snapshot. It is set aside and reported like any other damage.
    return false;
  }
}
