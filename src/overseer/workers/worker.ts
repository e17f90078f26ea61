import { z } from "zod";
import { booleanColumn, jsonColumn } from "../store/columns";

export const workerTables = [
  `CREATE TABLE workers (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, session_id TEXT NOT NULL UNIQUE, parent TEXT NOT NULL,
    purpose TEXT NOT NULL, backend TEXT NOT NULL, model TEXT, job TEXT NOT NULL, operations TEXT NOT NULL,
    folder TEXT, is_read_only INTEGER NOT NULL, allowance TEXT, time_limit_ms INTEGER,
    worked_ms INTEGER NOT NULL DEFAULT 0, state TEXT NOT NULL, result TEXT, learned TEXT,
    was_reminded INTEGER NOT NULL DEFAULT 0, is_cleared INTEGER NOT NULL DEFAULT 0,
    reports_back INTEGER NOT NULL DEFAULT 0, was_reported INTEGER NOT NULL DEFAULT 0,
    progress TEXT, urgent_updates INTEGER NOT NULL DEFAULT 0, created_at INTEGER NOT NULL,
    changed_at INTEGER NOT NULL DEFAULT 0, ended_at INTEGER)`,
  "CREATE INDEX workers_by_parent ON workers (parent, purpose)",
  "CREATE INDEX workers_to_keep ON workers (is_cleared)",
];

export const EVERY_WORKERS_OPERATIONS = ["workers.done", "memory.recall"];

/** Only a `running` one has a process. A `held` one passed its audit, and waits for whoever ordered it. */
const activeState = z.enum(["preparing", "running", "auditing", "held"]);
/** `interrupted` is no fault of its own, so the same job may well succeed later. */
const endedState = z.enum(["done", "rejected", "failed", "interrupted", "cancelled"]);
const workerState = z.enum([...activeState.options, ...endedState.options]);

export const hasEnded = (state: Worker["state"]): state is Ending["state"] => endedState.safeParse(state).success;

export const IS_ACTIVE = "ended_at IS NULL";

export const workerRow = z.object({
  seq: z.int(),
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
  /** It is not running, and its process is gone. */
  isCleared: booleanColumn,
  /** Its parent is told how it ends. */
  reportsBack: booleanColumn,
  wasReported: booleanColumn,
  /** Its latest `update`. */
  progress: z.string().nullable(),
  urgentUpdates: z.int(),
  createdAt: z.number(),
  /** When its state last changed. */
  changedAt: z.number(),
  endedAt: z.number().nullable(),
});
export type Worker = z.infer<typeof workerRow>;

export interface Ending {
  state: z.infer<typeof endedState>;
  result: string;
  learned?: string | undefined;
}
