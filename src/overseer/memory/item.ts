import { z } from "zod";
import { DAY_MS, HOUR_MS } from "../base/clock";
import { booleanColumn, jsonColumn } from "../store/columns";
import { isOwner, type Owner } from "./owner";
import { comparable } from "./quotes";

export const itemTables = [
  `CREATE TABLE memory_items (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, owner TEXT NOT NULL, kind TEXT NOT NULL, about TEXT,
    text TEXT NOT NULL, source TEXT NOT NULL, author TEXT NOT NULL, session_id TEXT, cites TEXT NOT NULL, quote TEXT,
    can_change INTEGER NOT NULL, ends_at INTEGER, ends_on TEXT, is_pinned INTEGER NOT NULL, is_unconfirmed INTEGER NOT NULL,
    status TEXT NOT NULL, merged_into TEXT, reason TEXT,
    created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, verified_at INTEGER NOT NULL)`,
  "CREATE INDEX memory_items_by_owner ON memory_items (owner, status)",
  `CREATE TABLE memory_history (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, item_id TEXT NOT NULL, at INTEGER NOT NULL,
    actor TEXT NOT NULL, change TEXT NOT NULL, text TEXT NOT NULL, reason TEXT)`,
];

export const owner = z.string().refine(isOwner) as z.ZodType<Owner, string>;
/** `standing` is where things stand. A memory has one, which each new one replaces. */
export const itemKind = z.enum(["rule", "decision", "lesson", "fact", "standing"]);
export const itemSource = z.enum(["person", "observed", "agent", "web", "inferred"]);
export const factSubject = z.enum(["person", "project", "reference"]);

export const item = z.object({
  seq: z.int(),
  id: z.string(),
  owner,
  kind: itemKind,
  /** What a fact is about. */
  about: factSubject.nullable(),
  text: z.string(),
  source: itemSource,
  /** Who last worded it: `person`, or the name of an agent or session. */
  author: z.string(),
  /** The session that added it. */
  sessionId: z.string().nullable(),
  /** What it rests on, such as `words:12`, `message:40` or the id of a card or of another item. */
  cites: z.array(z.string()),
  /** Exact words from what it cites. They are the person's only when the source is `person`. */
  quote: z.string().nullable(),
  canChange: z.boolean(),
  endsAt: z.number().nullable(),
  /** The event that ends it, in words. */
  endsOn: z.string().nullable(),
  isPinned: z.boolean(),
  isUnconfirmed: z.boolean(),
  status: z.enum(["active", "retired", "merged"]),
  mergedInto: z.string().nullable(),
  /** Why it was retired. */
  reason: z.string().nullable(),
  createdAt: z.number(),
  updatedAt: z.number(),
  verifiedAt: z.number(),
});
export type Item = z.infer<typeof item>;

export const itemRow = item.extend({
  cites: jsonColumn(item.shape.cites),
  canChange: booleanColumn,
  isPinned: booleanColumn,
  isUnconfirmed: booleanColumn,
});

export type ItemDraft = Pick<Item, "kind" | "text" | "source"> &
  Partial<Pick<Item, "about" | "cites" | "quote" | "canChange" | "endsAt" | "endsOn" | "isPinned" | "isUnconfirmed">>;

export const historyRow = z.object({
  seq: z.int(),
  owner,
  itemId: z.string(),
  at: z.number(),
  actor: z.string(),
  change: z.enum(["added", "edited", "verified", "pinned", "unpinned", "merged", "retired"]),
  /** The item's text after the change. */
  text: z.string(),
  reason: z.string().nullable(),
});
export type HistoryRow = z.infer<typeof historyRow>;

/** Only what can change ages, and a rule never does. */
export function isStale({ kind, about, canChange, verifiedAt }: Item, now: number): boolean {
  return kind !== "rule" && canChange && now - verifiedAt >= (about === "project" ? 30 : 60) * DAY_MS;
}

/** For so long the lead may still put right what it made of the person's message. */
export const isFresh = ({ createdAt }: Item, now: number) => now - createdAt < HOUR_MS;

const carriesWeight = ({ kind, source }: Pick<Item, "kind" | "source">) =>
  source === "person" || (kind === "rule" && source === "observed");

/** Whether an agent is to keep to it. All else is information to weigh. */
export function isBinding(item: Item): boolean {
  return carriesWeight(item) && !item.isUnconfirmed;
}

/** Its quote was checked, and binds. Its text is by somebody who may have read anything, and only explains. */
export function isParaphrase(item: Item): item is Item & { quote: string } {
  return carriesWeight(item) && item.isUnconfirmed && item.quote !== null;
}

/** For a draft that neither the person nor the lead worded. */
export function isInOtherWords(draft: Pick<Item, "kind" | "source" | "text"> & { quote: string }): boolean {
  return carriesWeight(draft) && comparable(draft.text) !== comparable(draft.quote);
}
