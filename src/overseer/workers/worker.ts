import { z } from "zod";
import { booleanColumn, jsonColumn } from "../store/columns";

export const workerTables = [
  `CREATE TABLE workers (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, session_id TEXT NOT NULL UNIQUE, parent TEXT NOT NULL,
    purpose TEXT NOT NULL, backend TEXT NOT NULL, model TEXT, job TEXT NOT NULL, operations TEXT NOT NULL,
    folder TEXT, is_read_only INTEGER NOT NULL, allowance TEXT, time_limit_ms INTEGER,
    worked_ms INTEGER NOT NULL DEFAULT 0, state TEXT NOT NULL, result TEXT, learned TEXT,
    was_reminded INTEGER NOT NULL DEFAULT 0, is_cleared INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL, ended_at INTEGER)`,
  "CREATE INDEX workers_by_parent ON workers (parent, purpose)",
  "CREATE INDEX workers_to_keep ON workers (is_cleared)",
];

export const EVERY_WORKERS_OPERATIONS = ["workers.done", "memory.recall"];

/** `interrupted` is no fault of its own, so the same job may well succeed later. */
const workerState = z.enum(["running", "done", "failed", "interrupted"]);

export const workerRow = z.object({
  id: z.string(),
  sessionId: z.string(),
  /** The id of the agent that it works for, and that pays for it. */
  parent: z.string(),
  /** One word, such as `scribe`, by which the feature that started it finds it again. */
  purpose: z.string(),
  backend: z.string(),
  model: z.string().nullable(),
  /** Its own part of the briefing. */
  job: z.string(),
  /** What it may call beside what every worker may. Each must also list `worker` among its callers. */
  operations: jsonColumn(z.array(z.string())),
  /** Null for an empty one of ours. */
  folder: z.string().nullable(),
  /** A read-only worker never involves the person. Where another would ask or wait, it is refused or interrupted. */
  isReadOnly: booleanColumn,
  /** The most that it may use, within its parent's budget. */
  allowance: jsonColumn(z.object({ dollars: z.number(), tokens: z.number() })).nullable(),
  timeLimitMs: z.number().nullable(),
  /** Its time in turns. Waiting for the person, a provider or a host does not count. */
  workedMs: z.number(),
  state: workerState,
  /** What it gave to `done`, or else why it ended. */
  result: z.string().nullable(),
  learned: z.string().nullable(),
  wasReminded: booleanColumn,
  /** It is over, and its process is gone. */
  isCleared: booleanColumn,
  createdAt: z.number(),
  endedAt: z.number().nullable(),
});
export type Worker = z.infer<typeof workerRow>;

export interface Ending {
  state: Exclude<Worker["state"], "running">;
  result: string;
  learned?: string | undefined;
}
