import { z } from "zod";
import { DAY_MS } from "../base/clock";
import type { Store } from "../store/store";
import { KEEPER } from "./ledger";

// Apart from the cards and the ledger, since counting must not read their archives.
export const savedTables = [
  `CREATE TABLE saved_interruptions (
    card_id TEXT PRIMARY KEY, at INTEGER NOT NULL, overseer_id TEXT NOT NULL, topic TEXT NOT NULL, action TEXT NOT NULL)`,
];

const KEPT_MS = 8 * DAY_MS;
const SAVING = ["card.answered", "card.silenced", "card.merged"];

export const savedCounts = z.object({ answered: z.int(), silenced: z.int(), merged: z.int() });

interface Step {
  /** As it was before the step. */
  card: { id: string; topic: string; holder: string | null };
  actor: string;
  action: string;
  at: number;
}

/** An interruption is saved when an overseer settles a card that it holds, for as long as the card stays away. */
export function tallySaved(store: Store, { card, actor, action, at }: Step): void {
  if (action === "card.reopened") forgetSaved(store, card.id);
  if (!SAVING.includes(action) || card.holder === null || actor === "person" || actor === KEEPER) return;
  const values = [card.id, at, card.holder, card.topic, action];
  store.run("INSERT OR REPLACE INTO saved_interruptions VALUES (?, ?, ?, ?, ?)", values);
  store.run("DELETE FROM saved_interruptions WHERE at < ?", [at - KEPT_MS]);
}

export function forgetSaved(store: Store, cardId: string): void {
  store.run("DELETE FROM saved_interruptions WHERE card_id = ?", [cardId]);
}

export function countSaved(store: Store, of: { since: number; overseerId: string | null; exceptTopic: string }) {
  const sql = `SELECT count(*) FILTER (WHERE action = 'card.answered') AS answered,
      count(*) FILTER (WHERE action = 'card.silenced') AS silenced, count(*) FILTER (WHERE action = 'card.merged') AS merged
    FROM saved_interruptions WHERE at >= ? AND overseer_id = coalesce(?, overseer_id) AND topic <> ?`;
  return savedCounts.parse(store.get(savedCounts, sql, [of.since, of.overseerId, of.exceptTopic]));
}
