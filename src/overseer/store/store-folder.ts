import { join } from "node:path";
import type { Disk } from "./disk";
import { replaceFile } from "./files";
import { type Change, encodeRecord, journalName, listJournals } from "./journal-file";
import { type Loaded, load, type Source } from "./load";
import type { MemoryDatabase } from "./memory-database";
import { moveSnapshotAside } from "./recovery";
import type { Position } from "./replay";
import { encodeSnapshot, PREVIOUS_SNAPSHOT_NAME, readSnapshot, SNAPSHOT_NAME } from "./snapshot-file";

const CHANGED_WHILE_OPEN = "its files were changed or damaged while it was open, and Overseer must be restarted";

/** True only when there is nothing that a new store could overwrite or hide. */
export function holdsNoStore(disk: Disk, folder: string): boolean {
  const sizeOf = (name: string) => disk.sizeBytes(join(folder, name));
  return (
    sizeOf(SNAPSHOT_NAME) === undefined &&
    sizeOf(PREVIOUS_SNAPSHOT_NAME) === undefined &&
    listJournals(disk, folder).every((first) => first === 1 && sizeOf(journalName(first)) === 0)
  );
}

/** Writes the journals and snapshots, in an order that leaves a whole store on disk after every step. */
export class StoreFolder {
  private position: Position;
  private journalPath: string;
  private snapshotNumber: number | undefined;
  /** Whether the journal on disk is known to exist, synced, and to end at `position`. */
  private settled = false;
  /** What the journal holds, to put it back if it is deleted. */
  private records: Uint8Array[];

  constructor(
    private readonly source: Source,
    { position, snapshot, journalBytes }: Pick<Loaded, "position" | "snapshot" | "journalBytes">,
  ) {
    this.position = { ...position };
    this.journalPath = join(source.folder, journalName(position.journal));
    this.records = [journalBytes];
    this.snapshotNumber = typeof snapshot === "number" ? snapshot : undefined;
  }

  /** What opening would have to replay; without end when there is no good snapshot to start from. */
  get backlog(): { transactions: number; sizeBytes: number } {
    const transactions = this.position.number - (this.snapshotNumber ?? -Infinity);
    return { transactions, sizeBytes: this.position.journalSizeBytes };
  }

  /** Cuts off a torn or refused record, and syncs whatever an earlier process wrote and never synced. */
  settle(): void {
    const { disk, folder } = this.source;
    const sizeBytes = disk.sizeBytes(this.journalPath);
    if (this.settled && sizeBytes === this.position.journalSizeBytes) return;
    if (this.settled || (sizeBytes ?? 0) < this.position.journalSizeBytes) this.putJournalBack();
    else if (sizeBytes === undefined) disk.write(this.journalPath, new Uint8Array());
    else disk.truncate(this.journalPath, this.position.journalSizeBytes);
    disk.sync(this.journalPath);
    disk.syncFolder(folder);
    this.settled = true;
  }

  /** When this throws, call `settle` before reporting the refusal. */
  append(transactions: Change[][]): void {
    const { disk, format } = this.source;
    const bytes = encodeRecord({ format, first: this.position.number + 1, transactions });
    this.settle();
    this.settled = false;
    disk.append(this.journalPath, bytes);
    disk.sync(this.journalPath);
    this.settled = true;
    this.records.push(bytes);
    this.position.number += transactions.length;
    this.position.journalSizeBytes += bytes.length;
  }

  /** `database` must hold exactly what has been appended. */
  snapshot(database: MemoryDatabase): void {
    const { disk, folder } = this.source;
    const { number } = this.position;
    this.startJournal();
    // Copied and not renamed, so that there is always an overseer.sqlite and its absence always means damage.
    const outgoing = readSnapshot(disk, join(folder, SNAPSHOT_NAME));
    if (outgoing === "unreadable") moveSnapshotAside(disk, folder);
    const keepsOutgoing = typeof outgoing === "object" && outgoing.number < number;
    if (keepsOutgoing) replaceFile(disk, join(folder, PREVIOUS_SNAPSHOT_NAME), outgoing.bytes);
    const bytes = encodeSnapshot(database.export(), number);
    replaceFile(disk, join(folder, SNAPSHOT_NAME), bytes);
    if (disk.sizeBytes(join(folder, PREVIOUS_SNAPSHOT_NAME)) === undefined) {
      replaceFile(disk, join(folder, PREVIOUS_SNAPSHOT_NAME), bytes);
    }
    this.snapshotNumber = number;
    if (!keepsOutgoing) return;
    for (const first of listJournals(disk, folder)) {
      if (first <= outgoing.number) disk.remove(join(folder, journalName(first)));
    }
  }

  /** The database as of the last append that succeeded. */
  reload(): MemoryDatabase {
    const { database, position } = load(this.source, this.position.number);
    if (position.number === this.position.number) return database;
    database.close();
    throw new Error(CHANGED_WHILE_OPEN);
  }

  /** Something else deleted or changed the journal. A record appended to what is left could never be replayed. */
  private putJournalBack(): void {
    const { disk, folder } = this.source;
    const snapshot = readSnapshot(disk, join(folder, SNAPSHOT_NAME));
    // With another snapshot this is another store, such as a restored backup, and not ours to mend.
    const number = typeof snapshot === "object" ? snapshot.number : undefined;
    if (number !== this.snapshotNumber) throw new Error(CHANGED_WHILE_OPEN);
    replaceFile(disk, this.journalPath, Buffer.concat(this.records));
  }

  private startJournal(): void {
    this.settle();
    if (this.position.journalSizeBytes === 0) return;
    this.position = { number: this.position.number, journal: this.position.number + 1, journalSizeBytes: 0 };
    this.journalPath = join(this.source.folder, journalName(this.position.journal));
    this.records = [];
    this.settled = false;
    this.settle();
  }
}
