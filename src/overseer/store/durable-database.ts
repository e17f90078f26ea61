import { type Clock, MINUTE_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import type { Log } from "../base/log";
import type { Change } from "./journal-file";
import type { MemoryDatabase } from "./memory-database";
import type { Reserve } from "./reserve";
import { diskError } from "./storage-errors";
import type { StoreFolder } from "./store-folder";

const SNAPSHOT_AFTER_TRANSACTIONS = 1000;
const SNAPSHOT_AFTER_BYTES = 16 * 1024 * 1024;
const SNAPSHOT_RETRY_MS = MINUTE_MS;

/** Keeps memory and disk in step: saves what memory has done, and undoes it when the disk refuses. */
export class DurableDatabase {
  /** Why the last write was refused, until one succeeds without the reserve. */
  refusal: string | undefined;
  private closed = false;
  private noSnapshotBefore = -Infinity;

  constructor(
    /** Undefined from a refused write until it has been reloaded. */
    private database: MemoryDatabase | undefined,
    private readonly files: StoreFolder,
    private readonly options: { folder: string; clock: Clock; log: Log; reserve?: Reserve },
  ) {}

  get memory(): MemoryDatabase {
    if (this.closed) throw new OverseerError("storage", "The store is closed, as Overseer is stopping. Try again.");
    try {
      this.database ??= this.files.reload();
    } catch (error) {
      throw diskError("The store cannot be read", this.options.folder, error);
    }
    return this.database;
  }

  /** Returns once the transactions are on disk. If it throws, they are undone in memory too. */
  save(transactions: Change[][], mayUseReserve = false): void {
    const { reserve, folder } = this.options;
    this.refusal = undefined;
    const append = () => {
      try {
        this.files.append(transactions);
      } catch (error) {
        this.refusal = diskError("Overseer cannot save changes", folder, error).message;
        throw error;
      }
    };
    try {
      if (mayUseReserve && reserve) reserve.spendOn(append);
      else append();
    } catch (error) {
      this.database?.close();
      this.database = undefined;
      // Until the record is cut off, a crash would replay it. Each later write, and closing, tries the cut again.
      const failure = this.settle() ? "The change was not saved" : "The change may not have been saved";
      const refusal = diskError(failure, folder, error);
      this.options.log("error", refusal.message);
      throw refusal;
    }
    const { transactions: count, sizeBytes } = this.files.backlog;
    const due = count >= SNAPSHOT_AFTER_TRANSACTIONS || sizeBytes >= SNAPSHOT_AFTER_BYTES;
    if (due && this.options.clock.now() >= this.noSnapshotBefore) this.checkpoint();
  }

  /** Leaves nothing for the next opening to replay. The journal holds every change, so a failure loses nothing. */
  checkpoint(): void {
    if (!this.settle() || this.files.backlog.transactions === 0) return;
    try {
      this.files.snapshot(this.memory);
    } catch (error) {
      this.noSnapshotBefore = this.options.clock.now() + SNAPSHOT_RETRY_MS;
      this.warn("No snapshot was written, though the journal holds every change", error);
    }
  }

  close(): void {
    if (this.closed) return;
    this.checkpoint();
    this.database?.close();
    this.closed = true;
  }

  /** Cuts a torn record off the journal, and syncs the rest. */
  settle(): boolean {
    try {
      this.files.settle();
      return true;
    } catch (error) {
      this.warn("The journal is not ready for writing", error);
      return false;
    }
  }

  private warn(failure: string, error: unknown): void {
    this.options.log("warn", diskError(failure, this.options.folder, error).message);
  }
}
