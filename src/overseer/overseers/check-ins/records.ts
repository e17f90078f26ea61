import { z } from "zod";
import { newId } from "../../base/ids";
import { jsonColumn } from "../../store/columns";
import { insertRow, updateRow } from "../../store/rows";
import type { Store } from "../../store/store";
import { type CheckIn, checkIn } from "./plan";

export const checkInTables = [
  `CREATE TABLE extra_check_ins (
    id TEXT PRIMARY KEY, agent_id TEXT NOT NULL, kind TEXT NOT NULL, every_minutes REAL NOT NULL)`,
  `CREATE TABLE check_in_states (
    id TEXT PRIMARY KEY, paced_minutes REAL, paced_from REAL, seen_by_heartbeat TEXT, seen_by_review TEXT)`,
];

const seen = jsonColumn(z.array(z.string())).nullable().default(null);
const stateRow = z.object({
  pacedMinutes: z.number().nullable().default(null),
  /** The setting that its own pace replaced. When the person changes that, their choice is the later one. */
  pacedFrom: z.number().nullable().default(null),
  /** The fleet as each kind of check-in last saw it. Null while the overseer is off. */
  seenByHeartbeat: seen,
  seenByReview: seen,
});
type State = z.infer<typeof stateRow>;

/** What is stored of check-ins, beside their settings and their wakes. */
export class CheckInRecords {
  constructor(private readonly store: Store) {}

  stateOf(agentId: string): State {
    return this.store.get(stateRow, "SELECT * FROM check_in_states WHERE id = ?", [agentId]) ?? stateRow.parse({});
  }

  update(agentId: string, { seenByHeartbeat, seenByReview, ...pace }: Partial<State>): void {
    this.store.run("INSERT OR IGNORE INTO check_in_states (id) VALUES (?)", [agentId]);
    updateRow(this.store, "check_in_states", agentId, {
      ...pace,
      seenByHeartbeat: seenByHeartbeat && JSON.stringify(seenByHeartbeat),
      seenByReview: seenByReview && JSON.stringify(seenByReview),
    });
  }

  extrasOf(agentId: string): Omit<CheckIn, "setBy">[] {
    const sql = "SELECT * FROM extra_check_ins WHERE agent_id = ? ORDER BY rowid";
    return this.store.all(checkIn.omit({ setBy: true }), sql, [agentId]);
  }

  addExtra(agentId: string, extra: Pick<CheckIn, "kind" | "everyMinutes">): void {
    insertRow(this.store, "extra_check_ins", { ...extra, agentId, id: newId("check-in") });
  }

  removeExtra(id: string): void {
    this.store.run("DELETE FROM extra_check_ins WHERE id = ?", [id]);
  }
}
