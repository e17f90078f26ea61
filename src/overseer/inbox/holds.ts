import type { Clock } from "../base/clock";
import { type DueAt, earliest, SET_BACK_MS } from "../base/reconcile";
import { KEEPER } from "../ledger/ledger";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";
import type { Card, Hold } from "./card";
import type { Cards } from "./cards";
import { IS_HELD, IS_UNHELD, MOST_HELD } from "./visibility";

const CLOCK_JUMPED = "The clock jumped while it was held.";

interface Releaser {
  by: string;
  action?: "card.escalated" | "card.delivered" | "card.suggested";
  recommendation?: string | undefined;
}

/** Who keeps a card out of the inbox, and until when. */
export class Holds {
  private lastSeenAt = 0;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly cards: Cards,
  ) {}

  /** The questions and finished turns that wait for their watcher. */
  held(): Card[] {
    return this.cards.where(`${IS_HELD} AND screened_at IS NULL ORDER BY seq`, [this.clock.now()]);
  }

  /** The alerts that wait to be judged. */
  screened(): Card[] {
    return this.cards.where(`${IS_HELD} AND screened_at IS NOT NULL ORDER BY seq`, [this.clock.now()]);
  }

  /** Those that are on their way to their watcher, and not held yet. */
  travelling(): Card[] {
    return this.cards.where("status = 'open' AND bound_for IS NOT NULL ORDER BY seq");
  }

  isStorm(): boolean {
    return this.cards.count(IS_HELD, [this.clock.now()]) >= MOST_HELD;
  }

  isHeld(cardId: string): boolean {
    return this.cards.count(`${IS_HELD} AND id = ?2`, [this.clock.now(), cardId]) > 0;
  }

  hold(card: Card, holder: Hold["holder"], until: number): void {
    updateRow(this.store, "cards", card.id, { holder, heldUntil: until, boundFor: null });
  }

  /** Puts a card in front of the person, saying why. */
  release(card: Card, reason: string, releaser?: Releaser): void {
    const recommendation = releaser?.recommendation;
    this.store.transaction(() => {
      updateRow(this.store, "cards", card.id, {
        holder: null,
        heldUntil: null,
        boundFor: null,
        reason,
        recommendation,
      });
      const action = releaser ? (releaser.action ?? "card.escalated") : "card.released";
      this.cards.record(card, releaser?.by ?? KEEPER, action, { reason, detail: recommendation });
    });
  }

  /** Gives the person the card with a draft of its answer. A finished turn thereby comes to take one. */
  suggest(card: Card, draft: string, by: string, reason: string): void {
    updateRow(this.store, "cards", card.id, { suggestedBy: by, kind: "question", answerable: true });
    this.release(card, reason, { by, action: "card.suggested", recommendation: draft });
  }

  /** An expired hold is visible already. Releasing it tells the windows, and says why. */
  reconcile(): DueAt {
    const now = this.clock.now();
    // Every deadline has then moved away by as much as the clock went back.
    const wasSetBack = now < this.lastSeenAt - SET_BACK_MS;
    for (const card of this.cards.where(`holder IS NOT NULL AND (?2 OR ${IS_UNHELD})`, [now, wasSetBack])) {
      const late = card.screenedAt === null ? "Nobody answered it in time." : "The overseer did not judge it in time.";
      this.release(card, (card.heldUntil ?? 0) > now ? CLOCK_JUMPED : late);
    }
    this.lastSeenAt = now;
    return earliest(this.cards.where(IS_HELD, [now]).map((card) => card.heldUntil));
  }
}
