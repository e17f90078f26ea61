import { z } from "zod";
import { type Clock, SECOND_MS } from "../base/clock";
import type { DueAt } from "../base/reconcile";
import { localTime } from "../base/times";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";
import type { Card } from "./card";
import type { Cards } from "./cards";

export const UNDO_WINDOW_MS = 15 * SECOND_MS;
const DISMISSED_IN_A_PASS = 500;

const dueRow = z.object({ dueAt: z.number().nullable() });

/**
 * The person's ways to put a card off. It stays open meanwhile, so whoever raised it learns nothing, and bringing it
 * back has nothing to take back.
 */
export class Deferrals {
  constructor(private readonly needs: { store: Store; clock: Clock; cards: Cards }) {}

  /** It is announced afresh when it comes back. */
  snooze(card: Card, until: number, by: string): void {
    updateRow(this.needs.store, "cards", card.id, {
      snoozedUntil: until,
      dismissAt: null,
      announcedAt: null,
      pagedAt: null,
    });
    this.needs.cards.record(card, by, "card.snoozed", { detail: localTime(until) });
  }

  /** An overseer that it was on its way to must not answer it meanwhile. */
  dismissSoon(card: Card): void {
    const { store, clock } = this.needs;
    const takenBack = card.boundFor ? { boundFor: null, reason: "You took it before its overseer had it." } : {};
    updateRow(store, "cards", card.id, { dismissAt: clock.now() + UNDO_WINDOW_MS, ...takenBack });
  }

  /** Takes back a dismissal, which leaves a snoozed card snoozed, or else a snooze. */
  restore(card: Card, by: string): void {
    const { store, clock, cards } = this.needs;
    if (card.dismissAt !== null) updateRow(store, "cards", card.id, { dismissAt: null });
    else if (card.snoozedUntil !== null) {
      updateRow(store, "cards", card.id, { snoozedUntil: null, announcedAt: clock.now() });
      cards.record(card, by, "card.unsnoozed");
    }
  }

  /** A snooze that has run out is over already. Clearing it tells the windows. */
  reconcile(): DueAt {
    const { store, clock, cards } = this.needs;
    const now = clock.now();
    const isDeferred = "(snoozed_until IS NOT NULL OR dismiss_at IS NOT NULL)";
    const nextDue = () =>
      store.get(dueRow, `SELECT min(coalesce(dismiss_at, snoozed_until)) AS due_at FROM cards WHERE ${isDeferred}`)
        ?.dueAt ?? undefined;
    if (nextDue() === undefined) return undefined;
    store.transaction(() => {
      // One that is further ahead than it could be means that the clock was set back.
      const isDue = `${isDeferred} AND dismiss_at NOT BETWEEN ?1 + 1 AND ?1 + ?2 ORDER BY seq LIMIT ?3`;
      for (const card of cards.where(isDue, [now, 2 * UNDO_WINDOW_MS, DISMISSED_IN_A_PASS]))
        cards.dismiss(card, "person");
      store.run(`UPDATE cards SET snoozed_until = NULL WHERE ${isDeferred} AND snoozed_until <= ?`, [now]);
    });
    return nextDue();
  }
}
