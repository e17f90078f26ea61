import { z } from "zod";
import { booleanColumn, jsonColumn } from "../store/columns";
import { evidence } from "./evidence";

export const cardTables = [
  `CREATE TABLE cards (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, topic TEXT NOT NULL, key TEXT,
    title TEXT NOT NULL, body TEXT NOT NULL, options TEXT NOT NULL, multiple INTEGER NOT NULL,
    words_with INTEGER, answerable INTEGER NOT NULL, source TEXT NOT NULL, session_id TEXT, project TEXT, count INTEGER NOT NULL,
    status TEXT NOT NULL, holder TEXT, held_until INTEGER, reason TEXT, recommendation TEXT,
    answer TEXT, answered_by TEXT, acted_on INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, announced_at INTEGER)`,
  "CREATE INDEX cards_by_status ON cards (status, acted_on)",
  "CREATE INDEX cards_by_session ON cards (session_id, status)",
  "CREATE UNIQUE INDEX cards_by_open_key ON cards (topic, key) WHERE status = 'open'",
];

export const screeningColumns = [
  "ALTER TABLE cards ADD COLUMN screened_at INTEGER",
  "ALTER TABLE cards ADD COLUMN merged_into TEXT",
  "ALTER TABLE cards ADD COLUMN merged TEXT NOT NULL DEFAULT '[]'",
];

export const handOffColumns = [
  "ALTER TABLE cards ADD COLUMN bound_for TEXT",
  "ALTER TABLE cards ADD COLUMN suggested_by TEXT",
  // Each pass of the keeper looks for these few among all the open cards.
  "CREATE INDEX cards_by_holder ON cards (status, holder) WHERE holder IS NOT NULL",
  "CREATE INDEX cards_by_bound_for ON cards (status, bound_for) WHERE bound_for IS NOT NULL",
];

export const askingColumns = [
  "ALTER TABLE cards ADD COLUMN parts TEXT NOT NULL DEFAULT '[]'",
  "ALTER TABLE cards ADD COLUMN number INTEGER",
  "ALTER TABLE cards ADD COLUMN files TEXT NOT NULL DEFAULT '[]'",
];

export const triageColumns = [
  "ALTER TABLE cards ADD COLUMN evidence TEXT NOT NULL DEFAULT '[]'",
  "ALTER TABLE cards ADD COLUMN snoozed_until INTEGER",
  "ALTER TABLE cards ADD COLUMN dismiss_at INTEGER",
  "CREATE INDEX cards_deferred ON cards (seq) WHERE snoozed_until IS NOT NULL OR dismiss_at IS NOT NULL",
];

/** One of the questions of a card that has several. */
const part = z.object({
  question: z.string(),
  options: z.array(z.string()),
  multiple: z.boolean(),
  recommendation: z.string().nullable(),
});
export type Part = z.infer<typeof part>;

const oneAnswer = z.object({
  /** Numbers of the chosen options, from 1. */
  choices: z.array(z.int()),
  words: z.string().nullable(),
});

/** `parts` has an answer for each of a card's several questions, and an empty one for a question that was left. */
export const answer = oneAnswer.extend({ parts: z.array(oneAnswer).optional() });
export type Answer = z.infer<typeof answer>;

export const card = z.object({
  seq: z.int(),
  id: z.string(),
  kind: z.enum(["alert", "question", "approval", "report"]),
  /** What raised it, such as `permission` or `task-failed`. */
  topic: z.string(),
  /** Within a topic, a repeated key folds into the open card. */
  key: z.string().nullable(),
  title: z.string(),
  body: z.string(),
  options: z.array(z.string()),
  /** Whether several options may be chosen. */
  multiple: z.boolean(),
  /** Empty unless it has several questions. Its body then has them all as text. */
  parts: z.array(part).default([]),
  /** Tells an agent's open questions apart at the command line. It never changes. */
  number: z.int().nullable().default(null),
  /** The paths of files that come with a report. */
  files: z.array(z.string()).default([]),
  /** The body as a command, a diff or findings, where it is one. */
  evidence: z.array(evidence).default([]),
  /** The one option of an approval that can carry the person's words to the agent, if any can. */
  wordsWith: z.int().nullable(),
  /** False for an alert, a report, and whatever can be answered only in its terminal. */
  answerable: z.boolean(),
  /** The name of whoever raised it. */
  source: z.string(),
  sessionId: z.string().nullable(),
  project: z.string().nullable(),
  /** How many times it was raised. */
  count: z.int(),
  status: z.enum(["open", "answered", "dismissed", "withdrawn", "silenced", "merged"]),
  /** Who keeps it out of the inbox, until `heldUntil`. */
  holder: z.string().nullable(),
  heldUntil: z.number().nullable(),
  /** The overseer that it is on its way to. Until it arrives it is in the inbox, and not announced. */
  boundFor: z.string().nullable().default(null),
  /** The person keeps it out of the inbox until then. */
  snoozedUntil: z.number().nullable().default(null),
  /** The person has dismissed it, and can undo that until then. */
  dismissAt: z.number().nullable().default(null),
  /** When it was held to be judged, if it was. */
  screenedAt: z.number().nullable(),
  mergedInto: z.string().nullable(),
  /** The titles of the latest cards that were merged into it. */
  merged: z.array(z.string()),
  /** Why it reached the person, or was kept from them. */
  reason: z.string().nullable(),
  recommendation: z.string().nullable(),
  /** The overseer whose draft the recommendation is. */
  suggestedBy: z.string().nullable().default(null),
  answer: answer.nullable(),
  answeredBy: z.string().nullable(),
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type Card = z.infer<typeof card>;

export const cardRow = card.extend({
  options: jsonColumn(card.shape.options),
  parts: jsonColumn(card.shape.parts).default([]),
  files: jsonColumn(card.shape.files).default([]),
  evidence: jsonColumn(card.shape.evidence).default([]),
  merged: jsonColumn(card.shape.merged),
  multiple: booleanColumn,
  answerable: booleanColumn,
  answer: jsonColumn(answer).nullable(),
});

export interface Hold {
  holder: string;
  forMs: number;
}

export type NewCard = Pick<Card, "kind" | "topic" | "title" | "source"> &
  Partial<
    Pick<
      Card,
      | "key"
      | "body"
      | "options"
      | "multiple"
      | "parts"
      | "number"
      | "files"
      | "evidence"
      | "wordsWith"
      | "answerable"
      | "sessionId"
      | "project"
      | "reason"
      | "boundFor"
      | "recommendation"
    >
  > & {
    hold?: Hold | undefined;
    /** The person asked for it, so it is not screened. */
    isForPerson?: boolean;
  };

/** What becomes of a new card: it is held to be judged, counts as a repeat of one that was, or goes to the inbox. */
export type Screen = (draft: NewCard) => { hold?: Hold; repeatOf?: Card; reason?: string };

export function isPutAway({ status }: Pick<Card, "status">): boolean {
  return status === "silenced" || status === "merged";
}

const TIMES = /\b\d[\d.,]{0,12} ?(?:ms|s|secs?|seconds?|m|min|minutes?|h)\b ?|\b\d\d?:\d\d:\d\d(?:\.\d+)?/g;

export function hasSameWords(card: Card, { title, body = "" }: Pick<NewCard, "title" | "body">): boolean {
  // No two runs of a task take the same time.
  const timeless = (text: string) => (card.topic === "task-failed" ? text.replace(TIMES, "") : text);
  return card.title === title && timeless(card.body) === timeless(body);
}
