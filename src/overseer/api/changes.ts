import type { Clock } from "../base/clock";

type Listener = (topics: ReadonlySet<string>) => void;

/** Says what changed, so that surfaces refetch. A topic is a table's name, `windows` or `transcripts`. */
export class Changes {
  private readonly listeners = new Set<Listener>();
  private pending: Set<string> | undefined;

  constructor(private readonly clock: Clock) {}

  /** A burst goes out as one. */
  announce(topics: Iterable<string>): void {
    if (!this.pending) {
      const burst = new Set<string>();
      this.pending = burst;
      setImmediate(() => {
        this.pending = undefined;
        for (const listener of [...this.listeners]) listener(burst);
      });
    }
    for (const topic of topics) this.pending.add(topic);
  }

  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  until(isMet: () => boolean, limitMs: number, abandoned: AbortSignal): Promise<void> {
    if (abandoned.aborted || isMet()) return Promise.resolve();
    return new Promise((resolve) => {
      const finish = () => {
        stopListening();
        cancelLimit();
        abandoned.removeEventListener("abort", finish);
        resolve();
      };
      const stopListening = this.listen(() => {
        try {
          if (isMet()) finish();
        } catch {
          // The caller's own next look will meet the same fault, and report it.
          finish();
        }
      });
      const cancelLimit = this.clock.after(limitMs, finish);
      abandoned.addEventListener("abort", finish);
    });
  }
}
