import { z } from "zod";
import type { Clock } from "../base/clock";
import { clipMiddle } from "../base/text";
import { KEEPER } from "../ledger/ledger";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";

export const crewLogTables = [
  `CREATE TABLE crew_log (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, crew_id TEXT NOT NULL, at INTEGER NOT NULL, author TEXT NOT NULL,
    kind TEXT NOT NULL, text TEXT NOT NULL)`,
  "CREATE INDEX crew_log_by_crew ON crew_log (crew_id, seq)",
];

export const KEPT_ENTRIES = 500;
const ENTRY_LENGTH = 4000;

export const logEntry = z.object({
  seq: z.int(),
  at: z.number(),
  author: z.string(),
  /** An `event` is Overseer's own entry. */
  kind: z.enum(["note", "rule", "decision", "event"]),
  text: z.string(),
});
export type LogEntry = z.infer<typeof logEntry>;

/** What happened in each crew, in order. */
export class CrewLog {
  constructor(private readonly needs: { store: Store; clock: Clock }) {}

  add(crewId: string, text: string, kind: LogEntry["kind"] = "event", author = KEEPER): void {
    const { store, clock } = this.needs;
    insertRow(store, "crew_log", { crewId, at: clock.now(), author, kind, text: clipMiddle(text, ENTRY_LENGTH) });
    const oldest = `SELECT seq FROM crew_log WHERE crew_id = ?1 ORDER BY seq DESC LIMIT 1 OFFSET ${KEPT_ENTRIES}`;
    store.run(`DELETE FROM crew_log WHERE crew_id = ?1 AND seq <= (${oldest})`, [crewId]);
  }

  /** Newest first. */
  page(crewId: string, limit: number, before = Number.MAX_SAFE_INTEGER): LogEntry[] {
    const sql = "SELECT * FROM crew_log WHERE crew_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?";
    return this.needs.store.all(logEntry, sql, [crewId, before, limit]);
  }
}
