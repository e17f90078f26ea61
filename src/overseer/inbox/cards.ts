import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";
import { KEEPER, type Ledger } from "../ledger/ledger";
import { tallySaved } from "../ledger/saved";
import { countRow } from "../store/columns";
import { updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";
import { answerText, requireFittingAnswer } from "./answers";
import { type Answer, type Card, cardRow, type NewCard, type Screen } from "./card";
import { Raising } from "./raising";

/** The source of the person's own alerts. */
export const COMMAND_LINE = "command line";

/** The life of a card: raised, then answered, dismissed or withdrawn. Each step goes in the ledger. */
export class Cards {
  private readonly raising: Raising;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly ledger: Ledger,
    screen: Screen,
  ) {
    this.raising = new Raising(store, clock, this, screen);
  }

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
    return this.raising.raise(draft);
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
}
