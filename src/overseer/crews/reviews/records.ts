import { z } from "zod";
import { jsonColumn } from "../../store/columns";
import { insertRow, updateRow } from "../../store/rows";
import type { SqlParams, Store } from "../../store/store";

export const REVIEW = "review";

export const reviewTables = [
  `CREATE TABLE reviews (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, agent_id TEXT NOT NULL, reviewed TEXT NOT NULL,
    lens TEXT NOT NULL, asked_by TEXT, news TEXT, status TEXT NOT NULL DEFAULT 'waiting', reason TEXT,
    postponements INTEGER NOT NULL DEFAULT 0, postponed_at INTEGER, worker TEXT, backend TEXT, model TEXT, summary TEXT,
    findings TEXT NOT NULL DEFAULT '[]', created_at INTEGER NOT NULL, ended_at INTEGER)`,
  "CREATE INDEX reviews_by_agent ON reviews (agent_id, seq)",
];

const KEPT_ROUNDS = 40;

const finding = z.object({
  title: z.string(),
  topic: z.string(),
  isAboutLead: z.boolean(),
  /** Until it has a task, which keeps it from then on. */
  evidence: z.string().optional(),
  task: z.string().optional(),
  /** The person has had a card about its topic. */
  wasTold: z.boolean().optional(),
});
export type Finding = z.infer<typeof finding>;

export const roundRow = z.object({
  id: z.string(),
  agentId: z.string(),
  reviewed: z.enum(["lead", "overseer"]),
  lens: z.string(),
  /** Null when it came by itself. */
  askedBy: z.enum(["person", "agent"]).nullable(),
  /** A mark of where the mission stood. */
  news: z.string().nullable(),
  status: z.enum(["waiting", "running", "done", "failed", "skipped"]),
  /** Why it waits, started late, failed or was skipped. */
  reason: z.string().nullable(),
  postponements: z.int(),
  postponedAt: z.number().nullable(),
  worker: z.string().nullable(),
  backend: z.string().nullable(),
  model: z.string().nullable(),
  /** The reviewer's last word. */
  summary: z.string().nullable(),
  findings: jsonColumn(z.array(finding)),
  createdAt: z.number(),
  endedAt: z.number().nullable(),
});
export type Round = z.infer<typeof roundRow>;

export class ReviewRecords {
  constructor(private readonly store: Store) {}

  where(condition: string, params: SqlParams = []): Round[] {
    return this.store.all(roundRow, `SELECT * FROM reviews WHERE ${condition}`, params);
  }

  /** Newest first. */
  of(agentId: string, limit = KEPT_ROUNDS): Round[] {
    return this.where("agent_id = ? ORDER BY seq DESC LIMIT ?", [agentId, limit]);
  }

  /** The oldest makes room, and takes an overseer's settled tasks along. A crew keeps its own. */
  add(draft: Pick<Round, "id" | "agentId" | "reviewed" | "lens" | "askedBy" | "news" | "createdAt">): Round {
    insertRow(this.store, "reviews", draft);
    const old = this.of(draft.agentId, KEPT_ROUNDS + 1)[KEPT_ROUNDS];
    if (old) this.store.run("DELETE FROM reviews WHERE id = ?", [old.id]);
    if (old?.reviewed === "overseer")
      this.store.run("DELETE FROM crew_tasks WHERE crew_id = ? AND closed_at <= ?", [old.agentId, old.createdAt]);
    return this.where("id = ?", [draft.id])[0] as Round;
  }

  update({ id }: Round, { findings, ...others }: Partial<Omit<Round, "id">>): void {
    updateRow(this.store, "reviews", id, { ...others, findings: findings && JSON.stringify(findings) });
  }
}
