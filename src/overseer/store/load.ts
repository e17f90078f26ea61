import { join } from "node:path";
import { OverseerError } from "../base/errors";
import type { Disk } from "./disk";
import { journalName, listJournals, parseJournal } from "./journal-file";
import { MemoryDatabase, type Sqlite } from "./memory-database";
import { type Position, replay } from "./replay";
import { PREVIOUS_SNAPSHOT_NAME, readSnapshot, SNAPSHOT_NAME, type SnapshotFault } from "./snapshot-file";
import { newerStoreError, RESTORE_ADVICE } from "./storage-errors";

export interface Source {
  readonly sqlite: Sqlite;
  readonly disk: Disk;
  readonly folder: string;
  /** The newest format that this version can read. */
  readonly format: number;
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

    const { position, journalFault } = replay(database, journals, base.number, lastNumber);
    const strandedJournals = firsts.filter((first) => first > position.journal);
    const snapshot = typeof current === "object" ? current.number : current;
    const journalBytes = files.get(position.journal)?.subarray(0, position.journalSizeBytes) ?? new Uint8Array();
    return { database, position, snapshot, journalBytes, journalFault, strandedJournals };
  } catch (error) {
    database.close();
    throw error;
  }
}
