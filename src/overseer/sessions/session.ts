import { z } from "zod";
import { booleanColumn, jsonColumn } from "../store/columns";

export const sessionTables = [
  `CREATE TABLE sessions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, origin TEXT NOT NULL, key TEXT NOT NULL,
    name TEXT NOT NULL, agent TEXT, project TEXT, subject TEXT,
    state TEXT NOT NULL, known_by TEXT NOT NULL, detail TEXT, last_message TEXT, unread INTEGER NOT NULL DEFAULT 0,
    cli TEXT, model TEXT, limit_resets_at INTEGER,
    pid INTEGER, process_started_at TEXT, terminal INTEGER, exit_code INTEGER, duration_ms INTEGER, problems TEXT,
    event_at INTEGER NOT NULL DEFAULT 0, prompted_at INTEGER NOT NULL DEFAULT 0,
    backend_session TEXT, spec_digest TEXT, opening_owed INTEGER NOT NULL DEFAULT 0,
    conversation_cost_usd REAL NOT NULL DEFAULT 0, cancel_asked INTEGER NOT NULL DEFAULT 0,
    trouble TEXT, failed_outside_turn INTEGER NOT NULL DEFAULT 0, retry_at INTEGER,
    switched_on_at INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, UNIQUE (origin, key))`,
];

export const watcherColumns = [
  "ALTER TABLE sessions ADD COLUMN assigned_to TEXT",
  "ALTER TABLE sessions ADD COLUMN started_by TEXT",
  "ALTER TABLE sessions ADD COLUMN mark TEXT",
];

export const verdictColumns = [
  "ALTER TABLE sessions ADD COLUMN verdict TEXT",
  "ALTER TABLE sessions ADD COLUMN verdict_detail TEXT",
];

/** What the audit made of its changes. `verified` means that commands passed on the tree as it is now. */
export const sessionVerdict = z.enum(["verified", "static-only", "rejected", "stale", "unjudged"]);

/** `mine` is never handed off. `ignore` is also kept from overseers, and its turns raise no card. */
export const sessionMark = z.enum(["mine", "ignore"]);

export const restColumns = [
  "ALTER TABLE sessions ADD COLUMN active_at INTEGER NOT NULL DEFAULT 0",
  "ALTER TABLE sessions ADD COLUMN is_asleep INTEGER NOT NULL DEFAULT 0",
  "ALTER TABLE sessions ADD COLUMN conversation_since INTEGER",
  "ALTER TABLE sessions ADD COLUMN archived_while TEXT",
];

export const statusColumns = ["ALTER TABLE sessions ADD COLUMN status TEXT"];

export const sessionState = z.enum([
  "starting",
  "working",
  "idle",
  "asking",
  "needs-permission",
  "needs-sign-in",
  "limited",
  "stalled",
  "failed",
  "ended",
]);
export type SessionState = z.infer<typeof sessionState>;

export const severity = z.enum(["error", "warning"]);

/** The entries of the editor's Problems view that a task printed. */
const problems = z.object({
  errors: z.int(),
  warnings: z.int(),
  /** The first few, errors first. */
  first: z.array(z.object({ severity, file: z.string(), line: z.int(), message: z.string() })),
});
export type Problems = z.infer<typeof problems>;

/** A session as callers see it. */
export const session = z.object({
  seq: z.int(),
  id: z.string(),
  origin: z.enum(["terminal", "task", "managed", "client"]),
  name: z.string(),
  /** The id of the standing agent whose session this is. */
  agent: z.string().nullable(),
  /** The id of the overseer that the person gave it to. */
  assignedTo: z.string().nullable(),
  /** The id of the agent that started it. */
  startedBy: z.string().nullable(),
  mark: sessionMark.nullable(),
  /** The path of its repository, or of its folder. */
  project: z.string().nullable(),
  /** The start of its first prompt. */
  subject: z.string().nullable(),
  state: sessionState,
  knownBy: z.enum(["protocol", "hook", "exit-code", "process", "guess"]),
  /** More about the state, such as why it failed. */
  detail: z.string().nullable(),
  /** What it runs on, by the name of the backend: `claude`, `codex`, `gemini`, `opencode` or a custom one. */
  cli: z.string().nullable(),
  /** The id of the model in use, if it is known. */
  model: z.string().nullable(),
  /** When the usage limit ends that keeps it `limited`, if it is known. */
  limitResetsAt: z.number().nullable(),
  /** Its own one line on what it is doing. */
  status: z.string().nullable(),
  lastMessage: z.string().nullable(),
  unread: z.boolean(),
  /** The pid of its terminal's shell. */
  terminal: z.int().nullable(),
  exitCode: z.int().nullable(),
  /** How long a task's last run took, once it has ended. */
  durationMs: z.int().nullable(),
  /** Null unless it is a task whose output could be read. */
  problems: problems.nullable(),
  verdict: sessionVerdict.nullable(),
  verdictDetail: z.string().nullable(),
  createdAt: z.number(),
  updatedAt: z.number(),
});

export const sessionRow = session.extend({
  unread: booleanColumn,
  problems: jsonColumn(problems).nullable(),
  /** What identifies it within its origin: a process, a task, an agent's name or an MCP session. */
  key: z.string(),
  pid: z.int().nullable(),
  processStartedAt: z.string().nullable(),
  /** When the event that set the state happened. An earlier one that arrives late changes nothing. */
  eventAt: z.number(),
  /** When its state last changed. Null while it has the one that it began with. */
  stateSince: z.number().nullable(),
  /** When the person last gave it something to do. */
  promptedAt: z.number(),
  backendSession: z.string().nullable(),
  specDigest: z.string().nullable(),
  /** The backend's conversation is new, and has yet to be told what came before. */
  openingOwed: booleanColumn,
  /** What the backend's conversation has cost, since some backends report only a running total. */
  conversationCostUsd: z.number(),
  /** When the backend's conversation began. Null once it was given up for a fresh one. */
  conversationSince: z.number().nullable(),
  /** When its process last started or ended a turn. */
  activeAt: z.number(),
  /** It is idle and healthy with no process, and the next delivery resumes it. */
  isAsleep: booleanColumn,
  /** Null unless it is archived. Then it says how reopening leaves its agent's switch. */
  archivedWhile: z.enum(["on", "off"]).nullable(),
  /** The person wants the present turn stopped. */
  cancelAsked: booleanColumn,
  /** Its last failure, until that is known to be mended. `exited` died between turns, and `dead` did not start. */
  trouble: z.enum(["missing", "sign-in", "provider", "limit", "other", "exited", "dead"]).nullable(),
  /** No turn of its own failed, so it needs none to show that it is mended. */
  failedOutsideTurn: booleanColumn,
  retryAt: z.number().nullable(),
  /** When the person switched it on, or 0 once a turn has got through. */
  switchedOnAt: z.number(),
});
export type Session = z.infer<typeof sessionRow>;

/** Whether a managed session may be given a turn now. `whyNot` is a sentence for the person, and absent when it may. */
export type MayStartTurn = (session: Session) => { whyNot?: string };

/** A managed session is also `stalled` while it waits for its provider, between two turns. */
export function isInTurn({ state, retryAt }: Session): boolean {
  return retryAt === null && (state === "working" || state === "needs-permission" || state === "stalled");
}

/** A managed session that is no standing agent's own. It answers to the agent that started it, which pays for it. */
export function isWorker({ origin, agent }: Pick<Session, "origin" | "agent">): boolean {
  return origin === "managed" && agent === null;
}

/** The id of the standing agent whose session it is, or whose worker. */
export function agentBehind(session: Session | undefined): string | null {
  return (session && (isWorker(session) ? session.startedBy : session.agent)) ?? null;
}

/** The fields that tie a card to the session that raised it. */
export function raisedBy({ id, name, project }: Session) {
  return { sessionId: id, source: name, project };
}
