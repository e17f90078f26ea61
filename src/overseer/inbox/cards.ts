import { type Clock, MINUTE_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { newId } from "../base/ids";
import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";
import { KEEPER, type Ledger } from "../ledger/ledger";
import { tallySaved } from "../ledger/saved";
import { countRow } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";
import { answerText, requireFittingAnswer } from "./answers";
import { type Answer, blocksAgent, type Card, cardRow, hasSameWords, type NewCard, type Screen } from "./card";

export const SCREENING_WINDOW_MS = 2 * MINUTE_MS;
const HAND_OFF_WINDOW_MS = 30 * MINUTE_MS;
export const MOST_HELD = 20;
/** The source of the person's own alerts. */
export const COMMAND_LINE = "command line";

// Decided as it is read, so a card appears on time even if no sweep runs. ?1 is the time.
// A card from the future means that the clock was set back, which would stretch its hold by as much.
export const IS_UNHELD = `status = 'open' AND (holder IS NULL OR held_until <= ?1 OR created_at > ?1 + ${MINUTE_MS}
  OR held_until > ?1 + 5 * iif(screened_at IS NULL, ${HAND_OFF_WINDOW_MS}, ${SCREENING_WINDOW_MS}))`;
export const IS_HELD = `status = 'open' AND holder IS NOT NULL AND NOT (${IS_UNHELD})`;
export const IS_VISIBLE = `${IS_UNHELD} AND dismiss_at IS NULL AND coalesce(snoozed_until, 0) <= ?1`;
export const IS_SNOOZED = "status = 'open' AND dismiss_at IS NULL AND snoozed_until > ?1";

/** The life of a card: raised, then answered, dismissed or withdrawn. Each step goes in the ledger. */
export class Cards {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly ledger: Ledger,
    private readonly screen: Screen,
  ) {}

  where(condition: string, params: SqlParams = []): Card[] {
    return this.store.all(cardRow, `SELECT * FROM cards WHERE ${condition}`, params);
  }

  count(condition: string, params: SqlParams = []): number {
    return this.store.get(countRow, `SELECT count(*) AS count FROM cards WHERE ${condition}`, params)?.count ?? 0;
  }

  find(id: string): Card | undefined {
    return this.where("id = ?", [id])[0];
  }

  withIds(ids: string[]): Card[] {
    return this.where("id IN (SELECT value FROM json_each(?)) ORDER BY seq", [JSON.stringify(ids)]);
  }

  get(id: string): Card {
    const card = this.find(id);
    if (!card) throw new OverseerError("not-found", `card: there is no card "${oneLine(id, 80)}".`);
    return card;
  }

  getOpen(id: string): Card {
    const card = this.get(id);
    if (card.status === "open") return card;
    const by = card.answeredBy ? ` by ${card.answeredBy === "person" ? "the person" : card.answeredBy}` : "";
    throw new OverseerError("refused", `card: ${id} was already ${card.status}${by}.`);
  }

  findOpen(topic: string, key: string): Card | undefined {
    return this.where("status = 'open' AND topic = ? AND key = ?", [topic, key])[0];
  }

  raise(draft: NewCard): Card {
    const { key = null, body = "", sessionId = null } = draft;
    const title = oneLine(draft.title, LIMITS.title);
    const now = this.clock.now();
    return this.store.transaction(() => {
      const open = key === null ? undefined : this.findOpen(draft.topic, key);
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
      const card = this.get(id);
      this.record(card, draft.source, "card.raised", { reason: card.reason });
      if (isScreened) this.record(card, hold.holder, "card.held", { reason: "To judge whether it needs you." });
      return card;
    });
  }

  /** Keeps one flooding agent from burying everybody else's cards. Agents with no session share one allowance. */
  requireRoomFor(sessionId: string | undefined): void {
    const raisedByIt = `status = 'open' AND session_id IS ?1
      AND (?1 IS NOT NULL OR (topic IN ('alert', 'change') AND source <> '${COMMAND_LINE}'))`;
    this.requireRoomAmong(raisedByIt, sessionId ?? null);
  }

  /** Dialogs have an allowance of their own, so that an agent's alerts cannot hide what it is stuck on. */
  requireRoomForDialog(sessionId: string): void {
    this.requireRoomAmong(
      "status = 'open' AND session_id = ?1 AND topic NOT IN ('alert', 'report', 'ask', 'change')",
      sessionId,
    );
  }

  answer(card: Card, answer: Answer, by: string, reason: string | null = null): void {
    requireFittingAnswer(card, answer);
    this.store.transaction(() => {
      this.close(card, "answered");
      const sql = "UPDATE cards SET answer = ?, answered_by = ?, acted_on = 0 WHERE id = ?";
      this.store.run(sql, [JSON.stringify(answer), by, card.id]);
      this.record(card, by, "card.answered", { detail: answerText(card, answer), reason });
    });
  }

  /** Adds what was learnt late. It does not count as a repeat. */
  rewrite(card: Card, body: string, title = card.title): void {
    updateRow(this.store, "cards", card.id, { body, title: oneLine(title, LIMITS.title) });
  }

  /** Answers that whoever raised the card has not yet acted on. */
  awaitingAction(topic: string): Card[] {
    // Without the plus, SQLite compiles this again for each topic that is bound.
    return this.where("status = 'answered' AND acted_on = 0 AND topic = +? ORDER BY updated_at, seq", [topic]);
  }

  /** Returns whether it had yet to be. */
  markActedOn(card: Card): boolean {
    return this.store.run("UPDATE cards SET acted_on = 1 WHERE id = ? AND acted_on = 0", [card.id]) > 0;
  }

  dismiss(card: Card, by: string): void {
    this.close(card, "dismissed");
    this.record(card, by, "card.dismissed");
  }

  /** Closes a card whose cause has gone. */
  withdraw(card: Card | undefined, reason: string): void {
    if (card?.status !== "open") return;
    this.store.transaction(() => {
      this.close(card, "withdrawn");
      this.record(card, KEEPER, "card.withdrawn", { reason });
    });
  }

  /** Its asker takes a question back, and the card keeps the reason. */
  retract(card: Card, by: string, reason: string): void {
    this.close(card, "withdrawn");
    updateRow(this.store, "cards", card.id, { reason });
    this.record(card, by, "card.withdrawn", { reason });
  }

  /** Gives an answered card back to the person, with the answer that went astray ready to send again. */
  reopen(card: Card, reason: string): void {
    this.store.run(
      `UPDATE cards SET status = 'open', key = NULL, reason = ?, recommendation = ?, answer = NULL, answered_by = NULL,
       suggested_by = NULL, announced_at = NULL, paged_at = NULL, updated_at = ? WHERE id = ?`,
      [reason, card.answer && answerText(card, card.answer), this.clock.now(), card.id],
    );
    this.record(card, KEEPER, "card.reopened", { reason });
  }

  record(
    card: Card,
    actor: string,
    action: string,
    more: { detail?: string | null; reason?: string | null } = {},
  ): void {
    this.ledger.record({ actor, action, summary: card.title, cardId: card.id, sessionId: card.sessionId, ...more });
    tallySaved(this.store, { card, actor, action, at: this.clock.now() });
  }

  close(card: Card, status: Card["status"]): void {
    const sql = `UPDATE cards SET status = ?, bound_for = NULL, holder = NULL, held_until = NULL, snoozed_until = NULL,
      dismiss_at = NULL, updated_at = ? WHERE id = ?`;
    this.store.run(sql, [status, this.clock.now(), card.id]);
  }

  private requireRoomAmong(itsCards: string, sessionId: string | null): void {
    const most = LIMITS.openCardsPerSource;
    if (this.count(itsCards, [sessionId]) >= most)
      throw new OverseerError("refused", `You have ${most} cards open. Wait until some are settled.`);
  }

  /** The one path: every new card passes here, whoever raised it. In a storm it fails open. */
  private routeOf(draft: NewCard): ReturnType<Screen> {
    if (draft.isForPerson || draft.kind === "approval") return {};
    const route = draft.hold ? { hold: draft.hold } : this.screen(draft);
    const isStorm = route.hold && this.count(IS_HELD, [this.clock.now()]) >= MOST_HELD;
    return isStorm ? { reason: `${MOST_HELD} cards are held already.` } : route;
  }

  private countRepeat({ id, mergedInto }: Card): Card {
    const sql = "UPDATE cards SET count = count + 1, updated_at = ? WHERE id IN (?, ?)";
    this.store.run(sql, [this.clock.now(), id, mergedInto]);
    return this.get(id);
  }

  /** The card shows the latest words under the name of whoever wrote them. The ledger keeps each earlier title. */
  private fold(open: Card, { title, body, evidence, source, sessionId = null }: NewCard): Card {
    const latest = { title, body, source, sessionId, count: open.count + 1, updatedAt: this.clock.now() };
    // The person put off what they had read. A repeat outlives a dismissal, and new words end a snooze.
    const snoozedUntil = hasSameWords(open, { title, body: body ?? open.body }) ? undefined : null;
    const shown = { evidence: evidence && JSON.stringify(evidence), dismissAt: null, snoozedUntil };
    updateRow(this.store, "cards", open.id, { ...latest, ...shown });
    const card = this.get(open.id);
    if (title !== open.title) this.record(card, source, "card.repeated");
    if (open.holder === null || (hasSameWords(open, card) && sessionId === open.sessionId)) return card;
    // Its overseer would be judging words that the card no longer has.
    const reason = "It changed while it was held.";
    updateRow(this.store, "cards", open.id, { holder: null, heldUntil: null, reason });
    this.record(card, KEEPER, "card.released", { reason });
    return this.get(open.id);
  }
}
