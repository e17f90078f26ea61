import type { Clock } from "../base/clock";
import { newId } from "../base/ids";
import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";
import { KEEPER } from "../ledger/ledger";
import { insertRow, updateRow } from "../store/rows";
import type { Store } from "../store/store";
import { type Card, hasSameWords, type NewCard, type Screen } from "./card";
import type { Cards } from "./cards";
import { blocksAgent } from "./urgency";
import { IS_HELD, MOST_HELD } from "./visibility";

/** Makes a draft a new card, which may be held, or folds it into the card that it repeats. */
export class Raising {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly cards: Cards,
    private readonly screen: Screen,
  ) {}

  raise(draft: NewCard): Card {
    const { key = null, body = "", sessionId = null } = draft;
    const title = oneLine(draft.title, LIMITS.title);
    const now = this.clock.now();
    return this.store.transaction(() => {
      const open = key === null ? undefined : this.cards.findOpen(draft.topic, key);
      if (open) return this.fold(open, { ...draft, title });
      const { hold, repeatOf, reason = draft.reason } = this.routeOf({ ...draft, title });
      if (repeatOf) return this.countRepeat(repeatOf);
      const isScreened = hold !== undefined && !draft.hold;
      const id = newId("card");
      insertRow(this.store, "cards", {
        id,
        kind: draft.kind,
        topic: draft.topic,
        key,
        title,
        body,
        count: 1,
        status: "open",
        options: JSON.stringify(draft.options ?? []),
        multiple: draft.multiple ?? false,
        parts: JSON.stringify(draft.parts ?? []),
        number: draft.number,
        files: JSON.stringify(draft.files ?? []),
        evidence: JSON.stringify(draft.evidence ?? []),
        answerable: draft.answerable ?? blocksAgent(draft),
        wordsWith: draft.wordsWith ?? null,
        source: draft.source,
        sessionId,
        project: draft.project ?? null,
        holder: hold?.holder ?? null,
        heldUntil: hold ? now + hold.forMs : null,
        boundFor: draft.boundFor,
        screenedAt: isScreened ? now : null,
        reason: reason ?? null,
        recommendation: draft.recommendation ?? null,
        createdAt: now,
        updatedAt: now,
      });
      const card = this.cards.get(id);
      this.cards.record(card, draft.source, "card.raised", { reason: card.reason });
      if (isScreened) this.cards.record(card, hold.holder, "card.held", { reason: "To judge whether it needs you." });
      return card;
    });
  }

  /** The one path: every new card passes here, whoever raised it. In a storm it fails open. */
  private routeOf(draft: NewCard): ReturnType<Screen> {
    if (draft.isForPerson || draft.kind === "approval") return {};
    const route = draft.hold ? { hold: draft.hold } : this.screen(draft);
    const isStorm = route.hold && this.cards.count(IS_HELD, [this.clock.now()]) >= MOST_HELD;
    return isStorm ? { reason: `${MOST_HELD} cards are held already.` } : route;
  }

  private countRepeat({ id, mergedInto }: Card): Card {
    const sql = "UPDATE cards SET count = count + 1, updated_at = ? WHERE id IN (?, ?)";
    this.store.run(sql, [this.clock.now(), id, mergedInto]);
    return this.cards.get(id);
  }

  /** The card shows the latest words under the name of whoever wrote them. The ledger keeps each earlier title. */
  private fold(open: Card, { title, body, evidence, source, sessionId = null }: NewCard): Card {
    const latest = { title, body, source, sessionId, count: open.count + 1, updatedAt: this.clock.now() };
    // The person put off what they had read. A repeat outlives a dismissal, and new words end a snooze.
    const snoozedUntil = hasSameWords(open, { title, body: body ?? open.body }) ? undefined : null;
    const shown = { evidence: evidence && JSON.stringify(evidence), dismissAt: null, snoozedUntil };
    updateRow(this.store, "cards", open.id, { ...latest, ...shown });
    const card = this.cards.get(open.id);
    if (title !== open.title) this.cards.record(card, source, "card.repeated");
    if (open.holder === null || (hasSameWords(open, card) && sessionId === open.sessionId)) return card;
    // Its overseer would be judging words that the card no longer has.
    const reason = "It changed while it was held.";
    updateRow(this.store, "cards", open.id, { holder: null, heldUntil: null, reason });
    this.cards.record(card, KEEPER, "card.released", { reason });
    return this.cards.get(open.id);
  }
}
