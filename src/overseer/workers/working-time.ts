import type { Clock } from "../base/clock";
import { KEEPER_INTERVAL_MS } from "../schedules/keeper";
import type { Worker } from "./worker";
import type { Workers } from "./workers";

/** Counts a worker's time by the keeper's passes, so neither a sleeping computer nor a set clock uses it up. */
export class WorkingTime {
  private readonly counts = new Map<string, { workedMs: number; since: number | undefined; changedAt: number }>();

  constructor(private readonly needs: { clock: Clock; workers: Workers }) {}

  /** Returns how long it has worked. */
  count(worker: Worker, isWorking: boolean): number {
    const now = this.needs.clock.now();
    const [{ changedAt }, counted] = [worker, this.counts.get(worker.id)];
    // One that was told to carry on has had its time reset.
    const before = counted?.changedAt === changedAt ? counted : { workedMs: worker.workedMs, since: undefined };
    const workedMs = before.workedMs + Math.min(Math.max(now - (before.since ?? now), 0), KEEPER_INTERVAL_MS);
    this.counts.set(worker.id, { workedMs, changedAt, since: isWorking ? now : undefined });
    // Each write brings another pass.
    if (workedMs - worker.workedMs >= KEEPER_INTERVAL_MS) this.needs.workers.update(worker, { workedMs });
    return workedMs;
  }

  forget({ id }: Worker): void {
    this.counts.delete(id);
  }
}
