import { z } from "zod";
import { type Clock, MINUTE_MS } from "../base/clock";
import { type DueAt, earliest } from "../base/reconcile";
import { booleanColumn } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";

export const wakeTables = [
  `CREATE TABLE wakes (
    id TEXT PRIMARY KEY, agent_id TEXT NOT NULL, purpose TEXT NOT NULL,
    from_at INTEGER NOT NULL, wait_ms INTEGER NOT NULL, repeats INTEGER NOT NULL, note TEXT)`,
];

// A wake that is later than this was slept through, and its rhythm starts afresh.
const ON_TIME_MS = MINUTE_MS;

const wakeRow = z.object({
  id: z.string(),
  agentId: z.string(),
  /** Says which feature fires it, and what for. */
  purpose: z.string(),
  /** When it was set, or last fired. */
  fromAt: z.number(),
  waitMs: z.number(),
  repeats: booleanColumn,
  /** What an agent wanted to be reminded of. */
  note: z.string().nullish(),
});
export type Wake = z.infer<typeof wakeRow>;

export const dueAtOf = ({ fromAt, waitMs }: Wake) => fromAt + waitMs;

/** When each agent is to be woken. A wake is a length of time and never a time of day, so no time zone can move it. */
export class Wakes {
  private readonly skippedTo = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    /** Tells the surfaces of a change that no table shows. */
    private readonly onSkip: () => void,
  ) {}

  of(agentId: string): Wake[] {
    return this.where("agent_id = ?", [agentId]);
  }

  /** Setting a wake again changes its length and keeps its start, so that changing it often cannot put it off. */
  set({ id, ...wake }: Omit<Wake, "fromAt">): void {
    const [set] = this.where("id = ?", [id]);
    if (!set) insertRow(this.store, "wakes", { id, ...wake, fromAt: this.clock.now() });
    else if (set.waitMs !== wake.waitMs || set.repeats !== wake.repeats) updateRow(this.store, "wakes", id, wake);
  }

  cancel({ id }: Wake): void {
    this.store.run("DELETE FROM wakes WHERE id = ?", [id]);
    this.skippedTo.delete(id);
  }

  due(agentId: string): Wake[] {
    return this.of(agentId).filter((wake) => dueAtOf(wake) <= this.clock.now());
  }

  /** Call it in the transaction that acts on the wake. However many periods were missed, they count as this one. */
  markFired(wake: Wake): void {
    if (wake.repeats) updateRow(this.store, "wakes", wake.id, { fromAt: this.nextStart(wake) });
    else this.cancel(wake);
  }

  /** Lets a repeating wake pass unused. Nothing is written, so the next host looks at it once more. */
  skip(wake: Wake): void {
    this.skippedTo.set(wake.id, this.nextStart(wake));
    this.onSkip();
  }

  /** An overdue wake waits for its agent, whose return is a change that runs the keeper. */
  reconcile(): DueAt {
    const now = this.clock.now();
    // A start in the future means that the clock was set back, which would strand the wake for as long.
    this.store.run("UPDATE wakes SET from_at = ?1 WHERE from_at > ?1", [now]);
    for (const [id, fromAt] of this.skippedTo) this.skippedTo.set(id, Math.min(fromAt, now));
    return earliest(
      this.where("TRUE")
        .map(dueAtOf)
        .filter((dueAt) => dueAt > now),
    );
  }

  private nextStart(wake: Wake): number {
    const now = this.clock.now();
    return now - dueAtOf(wake) < Math.min(ON_TIME_MS, wake.waitMs / 2) ? dueAtOf(wake) : now;
  }

  private where(condition: string, params: SqlParams = []): Wake[] {
    return this.store
      .all(wakeRow, `SELECT * FROM wakes WHERE ${condition} ORDER BY rowid`, params)
      .map((wake) => ({ ...wake, fromAt: Math.max(wake.fromAt, this.skippedTo.get(wake.id) ?? 0) }));
  }
}
