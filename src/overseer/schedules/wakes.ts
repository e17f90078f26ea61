import { z } from "zod";
import { type Clock, MINUTE_MS } from "../base/clock";
import { type DueAt, earliest } from "../base/reconcile";
import { booleanColumn } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { Store } from "../store/store";

export const wakeTables = [
  `CREATE TABLE wakes (
    id TEXT PRIMARY KEY, agent_id TEXT NOT NULL, purpose TEXT NOT NULL,
    from_at INTEGER NOT NULL, wait_ms INTEGER NOT NULL, repeats INTEGER NOT NULL)`,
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
});
export type Wake = z.infer<typeof wakeRow>;

export const dueAtOf = ({ fromAt, waitMs }: Wake) => fromAt + waitMs;

/** When each agent is to be woken. A wake is a length of time and never a time of day, so no time zone can move it. */
export class Wakes {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  of(agentId: string): Wake[] {
    return this.store.all(wakeRow, "SELECT * FROM wakes WHERE agent_id = ? ORDER BY rowid", [agentId]);
  }

  /** Setting a wake again changes its length and keeps its start, so that changing it often cannot put it off. */
  set({ id, ...wake }: Omit<Wake, "fromAt">): void {
    if (this.of(wake.agentId).some((each) => each.id === id)) updateRow(this.store, "wakes", id, wake);
    else insertRow(this.store, "wakes", { id, ...wake, fromAt: this.clock.now() });
  }

  cancel({ id }: Wake): void {
    this.store.run("DELETE FROM wakes WHERE id = ?", [id]);
  }

  due(agentId: string): Wake[] {
    return this.of(agentId).filter((wake) => dueAtOf(wake) <= this.clock.now());
  }

  /** Call it in the transaction that acts on the wake. However many periods were missed, they count as this one. */
  markFired(wake: Wake): void {
    if (!wake.repeats) return void this.cancel(wake);
    const now = this.clock.now();
    const isOnTime = now - dueAtOf(wake) < Math.min(ON_TIME_MS, wake.waitMs / 2);
    updateRow(this.store, "wakes", wake.id, { fromAt: isOnTime ? dueAtOf(wake) : now });
  }

  /** An overdue wake waits for its agent, whose return is a change that runs the keeper. */
  reconcile(): DueAt {
    const now = this.clock.now();
    // A start in the future means that the clock was set back, which would strand the wake for as long.
    this.store.run("UPDATE wakes SET from_at = ?1 WHERE from_at > ?1", [now]);
    return earliest(this.store.all(wakeRow, "SELECT * FROM wakes WHERE from_at + wait_ms > ?", [now]).map(dueAtOf));
  }
}
