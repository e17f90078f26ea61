import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Disk } from "./disk";
import { isDiskFull } from "./storage-errors";

const RESERVE_BYTES = 256 * 1024;

/** A file that only holds room, so that a host can start and work can be stopped on a full disk. */
export class Reserve {
  private readonly path: string;

  constructor(
    private readonly disk: Disk,
    home: string,
  ) {
    this.path = join(home, "reserve");
  }

  /**
   * Runs `write`, and once more in the reserve's room if the disk is full. What is left is taken back in the same
   * tick, before an ordinary write or the program that filled the disk can have it.
   */
  spendOn<Result>(write: () => Result): Result {
    try {
      return write();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
    }
    this.giveUp();
    try {
      return write();
    } finally {
      this.refill();
    }
  }

  giveUp(): void {
    this.disk.remove(this.path);
  }

  /** Takes as much of what it lacks as there is room for. */
  refill(): undefined {
    try {
      const lackingBytes = RESERVE_BYTES - (this.disk.sizeBytes(this.path) ?? 0);
      // Random, since a file system that compresses would set no room aside for zeros.
      if (lackingBytes > 0) this.disk.append(this.path, randomBytes(lackingBytes));
    } catch {
      // The keeper's next pass tries again.
    }
  }
}
