import { z } from "zod";
import type { Clock } from "../base/clock";
import type { LedgerRow } from "../ledger/ledger";
import { forgetSaved } from "../ledger/saved";
import { insertRow, updateRow } from "../store/rows";
import type { Store } from "../store/store";
import { type Card, hasSameWords, isPutAway } from "./card";
import type { Cards } from "./cards";
import type { Holds } from "./holds";

export const judgmentTables = [
  // Apart from the cards, since it must outlast their move to the archive.
  "CREATE TABLE wanted_cards (card_id TEXT PRIMARY KEY, topic TEXT, key TEXT)",
];

/** The ledger's actions that keep a card out of the inbox, each with what its overseer did. */
export const KEPT_FROM_PERSON: Record<string, string> = {
  "card.held": "held",
  "card.handed-off": "held",
  "card.silenced": "silenced",
  "card.merged": "merged",
};

const MERGED_TITLES_KEPT = 10;
const WANTED = "You wanted this.";
const found = z.object({ cardId: z.string() });

/** What an overseer does with a card that it holds, and the person's way to undo it. */
export class Judgments {
  constructor(private readonly needs: { store: Store; clock: Clock; cards: Cards; holds: Holds }) {}

  deliver(card: Card, by: string, reason: string): void {
    this.needs.holds.release(card, reason, { by, action: "card.delivered" });
  }

  silence(card: Card, by: string, reason: string): void {
    this.needs.cards.close(card, "silenced");
    updateRow(this.needs.store, "cards", card.id, { reason });
    this.needs.cards.record(card, by, "card.silenced", { reason });
  }

  merge(card: Card, into: Card, by: string, reason: string): void {
    const { store, cards } = this.needs;
    cards.close(card, "merged");
    updateRow(store, "cards", card.id, { reason, mergedInto: into.id });
    const titles = [...new Set([...into.merged, ...card.merged, card.title])].slice(-MERGED_TITLES_KEPT);
    updateRow(store, "cards", into.id, {
      count: into.count + card.count,
      merged: JSON.stringify(titles),
      dismissAt: null,
    });
    cards.record(card, by, "card.merged", { reason, detail: into.title });
  }

  wasWanted(cardId: string): boolean {
    return this.needs.store.get(found, "SELECT card_id FROM wanted_cards WHERE card_id = ?", [cardId]) !== undefined;
  }

  /** Whether this row of the ledger keeps a card from the person to this day. */
  mayBeWanted({ action, cardId }: LedgerRow): boolean {
    if (!cardId || !Object.hasOwn(KEPT_FROM_PERSON, action) || this.wasWanted(cardId)) return false;
    return KEPT_FROM_PERSON[action] !== "held" || this.needs.holds.isHeld(cardId);
  }

  isKeyWanted(topic: string, key: string | null): boolean {
    const sql = "SELECT card_id FROM wanted_cards WHERE topic = ? AND key = ? LIMIT 1";
    return this.needs.store.get(found, sql, [topic, key]) !== undefined;
  }

  /** Returns the card that now shows it in the inbox, or undefined when its cause has gone. `card` may be archived. */
  restore(cardId: string, card: Card | undefined): Card | undefined {
    const { store, clock, cards, holds } = this.needs;
    insertRow(store, "wanted_cards", { cardId, topic: card?.topic, key: card?.key });
    forgetSaved(store, cardId);
    if (!card || (card.status !== "open" && !isPutAway(card))) return undefined;
    // A later card with its key stands for it, since two cannot be open at once.
    const open = card.status === "open" ? card : card.key === null ? undefined : cards.findOpen(card.topic, card.key);
    if (open?.holder) holds.release(open, WANTED);
    if (open) updateRow(store, "cards", open.id, { snoozedUntil: null, dismissAt: null });
    if (open && hasSameWords(open, card)) return cards.get(open.id);
    const key = open ? null : card.key;
    if (!cards.find(card.id)) return cards.raise({ ...card, key, reason: WANTED, isForPerson: true });
    const reopened = { status: "open", key, reason: WANTED, mergedInto: null, updatedAt: clock.now() };
    updateRow(store, "cards", card.id, reopened);
    return cards.get(card.id);
  }
}
