import { z } from "zod";
import { verdict } from "../../audit/verdict";
import { booleanColumn, jsonColumn } from "../../store/columns";
import { insertRow, updateRow } from "../../store/rows";
import type { SqlParams, Store } from "../../store/store";

export const worktreeTables = [
  `CREATE TABLE worktrees (
    id TEXT PRIMARY KEY, project TEXT NOT NULL, source TEXT NOT NULL, folder TEXT NOT NULL, branch TEXT NOT NULL,
    base TEXT, is_copy INTEGER NOT NULL, contract TEXT NOT NULL, set_up TEXT, ungranted TEXT NOT NULL, card_id TEXT,
    holds_on_pass INTEGER NOT NULL, port INTEGER, status TEXT NOT NULL DEFAULT 'absent', why_kept TEXT,
    kept_at INTEGER NOT NULL DEFAULT 0, rounds INTEGER NOT NULL DEFAULT 0, rejections INTEGER NOT NULL DEFAULT 0,
    audit TEXT, passed_commit TEXT)`,
];

const texts = z.array(z.string()).optional();

export const workerContract = z.object({
  domain: z.string().optional(),
  allowedFiles: texts,
  forbiddenFiles: texts,
  acceptance: texts,
  verify: texts,
  forbidden: texts,
  timeoutSeconds: z.number().optional(),
  waivers: z.array(z.object({ rule: z.string(), files: texts, reason: z.string().optional() })).optional(),
});

/** What is kept of a verdict, which can be large. */
export const keptAudit = verdict.pick({ status: true, tree: true, commands: true, leftToReview: true }).extend({
  files: z.array(z.string()),
  fileCount: z.int(),
  summary: z.string(),
});

const worktreeRow = z.object({
  /** Its worker's. */
  id: z.string(),
  project: z.string(),
  /** The checkout or folder that it was made from. */
  source: z.string(),
  folder: z.string(),
  branch: z.string(),
  /** The commit that its audit compares with. A copy has none until it is made. */
  base: z.string().nullable(),
  /** It is a copy of a folder outside git, with a repository of its own inside it. */
  isCopy: booleanColumn,
  contract: jsonColumn(workerContract),
  setUp: z.string().nullable(),
  /** Those of its commands that a model chose, and that the person has not allowed. */
  ungranted: jsonColumn(z.array(z.string())),
  /** The card that asks the person to. */
  cardId: z.string().nullable(),
  /** A pass leaves its worker `held`, and not `done`. */
  holdsOnPass: booleanColumn,
  port: z.int().nullable(),
  /** Whatever is in the folder of a `partial` one is nobody's work. */
  status: z.enum(["absent", "partial", "ready"]),
  /** Why it was not removed when it was due. */
  whyKept: z.string().nullable(),
  keptAt: z.number(),
  /** How often it was audited. */
  rounds: z.int(),
  /** Since its parent last spoke to it. */
  rejections: z.int(),
  audit: jsonColumn(keptAudit).nullable(),
  /** The commit on its branch whose tree passed the latest audit. */
  passedCommit: z.string().nullable(),
});
export type Worktree = z.infer<typeof worktreeRow>;

type Draft = Pick<
  Worktree,
  | "id"
  | "project"
  | "source"
  | "folder"
  | "branch"
  | "base"
  | "isCopy"
  | "contract"
  | "setUp"
  | "ungranted"
  | "holdsOnPass"
>;

export function variablesOf(worktree: Pick<Worktree, "port"> | undefined): Record<string, string> {
  return worktree?.port ? { PORT: String(worktree.port), OVERSEER_PORT: String(worktree.port) } : {};
}

/** The record of where each writing worker works, and under which contract. No change reaches the contract. */
export class Worktrees {
  constructor(private readonly store: Store) {}

  where(condition: string, params: SqlParams = []): Worktree[] {
    return this.store.all(worktreeRow, `SELECT * FROM worktrees WHERE ${condition}`, params);
  }

  find(id: string): Worktree | undefined {
    return this.where("id = ?", [id])[0];
  }

  add({ contract, ungranted, ...draft }: Draft): void {
    const lists = { contract: JSON.stringify(contract), ungranted: JSON.stringify(ungranted) };
    insertRow(this.store, "worktrees", { ...draft, ...lists });
  }

  update({ id }: Pick<Worktree, "id">, { audit, ungranted, ...others }: Partial<Omit<Worktree, "contract">>): void {
    const lists = { audit: audit && JSON.stringify(audit), ungranted: ungranted && JSON.stringify(ungranted) };
    updateRow(this.store, "worktrees", id, { ...others, ...lists });
  }

  forgetRemoved(): void {
    this.store.run("DELETE FROM worktrees WHERE status = 'absent' AND id NOT IN (SELECT id FROM workers)");
  }
}
