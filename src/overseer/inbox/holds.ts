import type { Clock } from "../base/clock";
import { type DueAt, earliest } from "../base/reconcile";
import { KEEPER } from "../ledger/ledger";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";
import type { Card, Hold } from "./card";
import { type Cards, IS_VISIBLE } from "./cards";

/** Who keeps a card out of the inbox, and until when. */
export class Holds {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly cards: Cards,
  ) {}

  held(): Card[] {
    return this.cards.where(`status = 'open' AND NOT (${IS_VISIBLE}) ORDER BY seq`, [this.clock.now()]);
  }

  hold(card: Card, holder: Hold["holder"], until: number): void {
    updateRow(this.store, "cards", card.id, { holder, heldUntil: until });
  }

  /** Puts a card in front of the person, saying why. */
  release(card: Card, reason: string, escalation?: { by: string; recommendation: string | undefined }): void {
    const recommendation = escalation?.recommendation;
    this.store.transaction(() => {
      updateRow(this.store, "cards", card.id, { holder: null, heldUntil: null, reason, recommendation });
      const action = escalation ? "card.escalated" : "card.released";
      this.cards.record(card, escalation?.by ?? KEEPER, action, { reason, detail: recommendation });
    });
  }

  /** An expired hold is visible already. Releasing it tells the windows, and says why. */
  reconcile(): DueAt {
    for (const card of this.cards.where(`holder IS NOT NULL AND ${IS_VISIBLE}`, [this.clock.now()])) {
      this.release(card, "Nobody answered it in time.");
    }
    return earliest(this.held().map((card) => card.heldUntil));
  }
}
