import { z } from "zod";
import { jsonColumn } from "../../store/columns";
import { updateRow } from "../../store/rows";
import type { Store } from "../../store/store";
import { type Collision, collision } from "./collision";

export const collisionTables = [
  "CREATE TABLE collisions (id TEXT PRIMARY KEY, found TEXT NOT NULL DEFAULT '[]')",
  `CREATE TABLE pending_edits (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, path TEXT NOT NULL, UNIQUE (session_id, path))`,
];

const MOST_EDITS = 5000;
const projectRow = z.object({ id: z.string(), found: jsonColumn(z.array(collision)) });
const editRow = z.object({ seq: z.int(), path: z.string() });
export type PendingEdit = z.infer<typeof editRow>;

/** Each project's collisions as last seen, and each session's edits that were not yet seen committed. */
export class CollisionRecords {
  constructor(private readonly store: Store) {}

  byProject(): Map<string, Collision[]> {
    return new Map(this.store.all(projectRow, "SELECT * FROM collisions").map(({ id, found }) => [id, found]));
  }

  save(project: string, found: Collision[]): void {
    if (found.length === 0) return void this.store.run("DELETE FROM collisions WHERE id = ?", [project]);
    this.store.run("INSERT OR IGNORE INTO collisions (id) VALUES (?)", [project]);
    updateRow(this.store, "collisions", project, { found: JSON.stringify(found) });
  }

  /** A second edit of a file gets a new number, so a look that began before it does not settle it. */
  noteEdit(sessionId: string, path: string): void {
    const hasRoom = `(SELECT count(*) FROM pending_edits WHERE session_id = ?1) < ${MOST_EDITS}`;
    const sql = `INSERT OR REPLACE INTO pending_edits (session_id, path) SELECT ?1, ?2 WHERE ${hasRoom}`;
    this.store.run(sql, [sessionId, path]);
  }

  editsOf(sessionId: string): PendingEdit[] {
    return this.store.all(editRow, "SELECT * FROM pending_edits WHERE session_id = ? ORDER BY seq", [sessionId]);
  }

  settle(edits: PendingEdit[]): void {
    const numbers = JSON.stringify(edits.map(({ seq }) => seq));
    this.store.run("DELETE FROM pending_edits WHERE seq IN (SELECT value FROM json_each(?))", [numbers]);
  }

  forgetUnwatched(): void {
    this.store.run("DELETE FROM pending_edits WHERE session_id NOT IN (SELECT id FROM audit_watches)");
  }
}
