import { OverseerError } from "../base/errors";
import type { Reconcile } from "../base/reconcile";
import type { Disk } from "../store/disk";
import type { Lock } from "./lock";

/** Keeps a host out of a path that is no longer its home, where another host may be writing by now. */
export class Tenure {
  /** Resolves the first time that the lock is found gone, to a clause that completes "It stopped because …". */
  readonly lost: Promise<string>;
  private readonly because: string;
  private isLost = false;
  private noteLoss = () => {};

  constructor(
    private readonly lock: Lock,
    home: string,
  ) {
    this.because = `its home (${home}) or the lock in it was moved or deleted`;
    this.lost = new Promise((resolve) => {
      this.noteLoss = () => resolve(this.because);
    });
  }

  /** A loss is final, even if the home is moved back. */
  holds(): boolean {
    this.isLost ||= !this.lock.isHeld();
    if (this.isLost) this.noteLoss();
    return !this.isLost;
  }

  /** Reads are refused too, or a reload would take the other host's store for ours. */
  guardDisk(disk: Disk): Disk {
    const held = () => {
      if (this.holds()) return disk;
      throw new OverseerError(
        "storage",
        `Nothing was saved: the host is stopping, because ${this.because}. Try again.`,
      );
    };
    return {
      list: (folder) => held().list(folder),
      // Each write asks this first, and whatever it then does is guarded.
      sizeBytes: (path) => disk.sizeBytes(path),
      read: (path) => held().read(path),
      readPart: (path, start, end) => held().readPart(path, start, end),
      makeFolder: (folder) => held().makeFolder(folder),
      write: (path, bytes) => held().write(path, bytes),
      append: (path, bytes) => held().append(path, bytes),
      truncate: (path, sizeBytes) => held().truncate(path, sizeBytes),
      sync: (path) => held().sync(path),
      syncFolder: (folder) => held().syncFolder(folder),
      rename: (from, to) => held().rename(from, to),
      remove: (path) => held().remove(path),
    };
  }

  /** For the steps that touch files by themselves, such as the pulse and the spool. */
  guardSteps(steps: Record<string, Reconcile>): Record<string, Reconcile> {
    // Steps that do not wait run in one stretch, and a look at the lock before each would cost more than they do.
    let hasLooked = false;
    const guarded = (step: Reconcile, isFirst: boolean) => () => {
      if (isFirst || !hasLooked ? !this.holds() : this.isLost) return undefined;
      const outcome = step();
      hasLooked = !(outcome instanceof Promise);
      return outcome;
    };
    return Object.fromEntries(Object.entries(steps).map(([name, step], at) => [name, guarded(step, at === 0)]));
  }
}
