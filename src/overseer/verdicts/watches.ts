import { z } from "zod";
import { baseline, finding } from "../audit/verdict";
import { booleanColumn, jsonColumn } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";

export const watchTables = [
  `CREATE TABLE audit_watches (
    id TEXT PRIMARY KEY, root TEXT NOT NULL, baseline TEXT, judgment TEXT, send_back TEXT, wait TEXT,
    waivers TEXT NOT NULL DEFAULT '[]', asked INTEGER NOT NULL DEFAULT 0, judged INTEGER NOT NULL DEFAULT 0,
    rounds INTEGER NOT NULL DEFAULT 0, is_reworked INTEGER NOT NULL DEFAULT 0)`,
  "CREATE TABLE audit_edits (session_id TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (session_id, path))",
];

/** A verdict as it bears on one session. What only other sessions edited is left out. */
export const judgment = z.object({
  status: z.enum(["verified", "static-only", "rejected"]),
  /** The tree that was judged, and the same with whatever its commands added. */
  trees: z.array(z.string()),
  findings: z.array(finding.extend({ isOwn: z.boolean() })),
  findingsLeftOut: z.int(),
  /** The commands that ran. */
  commands: z.array(z.string()),
  ownFiles: z.int(),
  unknownFiles: z.int(),
  /** What else it depends on, so that the same question is not asked twice. */
  terms: z.string(),
});
export type Judgment = z.infer<typeof judgment>;

const watchRow = z.object({
  /** The session's. */
  id: z.string(),
  root: z.string(),
  baseline: jsonColumn(baseline).nullable(),
  judgment: jsonColumn(judgment).nullable(),
  /** The rejection that is on its way to the agent, or that the agent is working on. */
  sendBack: jsonColumn(z.object({ card: z.string(), since: z.number(), isSent: z.boolean() })).nullable(),
  /** What the hook that stayed after its last turn is waiting on. */
  wait: z.string().nullable(),
  waivers: jsonColumn(z.array(z.object({ rule: z.string(), files: z.array(z.string()) }))),
  /** An audit is owed while `asked` is ahead of `judged`. */
  asked: z.int(),
  judged: z.int(),
  /** Rejections that went straight back since the person last prompted it. */
  rounds: z.int(),
  /** Its last turn answered a rejection, so the same flaws are news. */
  isReworked: booleanColumn,
});
export type Watch = z.infer<typeof watchRow>;

const MOST_EDITS = 5000;
const editRow = z.object({ path: z.string() });

/** The checkout of each session that works in one, and the files that its tools edited there. */
export class Watches {
  constructor(private readonly store: Store) {}

  where(condition: string, params: SqlParams = []): Watch[] {
    return this.store.all(watchRow, `SELECT * FROM audit_watches WHERE ${condition}`, params);
  }

  find(sessionId: string | null | undefined): Watch | undefined {
    return sessionId ? this.where("id = ?", [sessionId])[0] : undefined;
  }

  add(id: string, root: string): void {
    insertRow(this.store, "audit_watches", { id, root });
  }

  update(id: string, change: Partial<Omit<Watch, "id" | "root">>): void {
    const stored = Object.entries(change).map(([key, value]) => [
      key,
      typeof value === "object" && value !== null ? JSON.stringify(value) : value,
    ]);
    updateRow(this.store, "audit_watches", id, Object.fromEntries(stored));
  }

  askForAudit(id: string): void {
    this.store.run("UPDATE audit_watches SET asked = asked + 1 WHERE id = ?", [id]);
  }

  remove(id: string): void {
    this.store.run("DELETE FROM audit_watches WHERE id = ?", [id]);
    this.store.run("DELETE FROM audit_edits WHERE session_id = ?", [id]);
  }

  /** Past the limit, a file's authorship is unknown. */
  noteEdit(id: string, path: string): void {
    const hasRoom = `(SELECT count(*) FROM audit_edits WHERE session_id = ?1) < ${MOST_EDITS}`;
    this.store.run(`INSERT OR IGNORE INTO audit_edits SELECT ?1, ?2 WHERE ${hasRoom}`, [id, path]);
  }

  /** An edit that the session's baseline already holds, by a session that has ended, says nothing of what came after. */
  editsIn({ id, root }: Watch): { own: Set<string>; others: Set<string> } {
    const paths = (whose: string, params: SqlParams) =>
      new Set(this.store.all(editRow, `SELECT path FROM audit_edits WHERE ${whose}`, params).map(({ path }) => path));
    const overlapping = `SELECT w.id FROM audit_watches w JOIN sessions s ON s.id = w.id WHERE w.root = ?2 AND w.id <> ?1
      AND (s.state <> 'ended' OR s.event_at > (SELECT created_at FROM sessions WHERE id = ?1))`;
    return { own: paths("session_id = ?", [id]), others: paths(`session_id IN (${overlapping})`, [id, root]) };
  }
}
