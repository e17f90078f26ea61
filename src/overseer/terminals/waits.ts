import { z } from "zod";
import { newId } from "../base/ids";
import type { ProcessId } from "../base/process-table";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { KEEPER } from "../ledger/ledger";
import type { Deliveries } from "../sessions/deliveries";
import { FINISHED_TURN, type Questions } from "../sessions/questions";
import { jsonColumn } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";

export const waitTables = [
  `CREATE TABLE waits (
    id TEXT PRIMARY KEY, session_id TEXT NOT NULL, kind TEXT NOT NULL, thread TEXT NOT NULL, call TEXT NOT NULL,
    card_ids TEXT NOT NULL, listener TEXT, opened_at INTEGER NOT NULL)`,
];

export const waitColumns = ["ALTER TABLE waits ADD COLUMN sent_at INTEGER"];

const waitRow = z.object({
  id: z.string(),
  sessionId: z.string(),
  /** A question that ended a turn, or one of the CLI's two dialogs. */
  kind: z.enum(["turn", "approval", "questions"]),
  thread: z.string(),
  call: z.string(),
  cardIds: jsonColumn(z.array(z.string())),
  /** The hook process that will carry the answer in. */
  listener: jsonColumn(z.object({ pid: z.int(), startedAt: z.string() })).nullable(),
  openedAt: z.number(),
  /** When its hook fetched a dialog's answer that the CLI has yet to confirm. */
  sentAt: z.number().nullable(),
});
export type Wait = z.infer<typeof waitRow>;

/** The agent asks nothing. Its hook stays only in case its overseer has it carry on. */
export const followsFinishedTurn = ({ kind, call }: Wait) => kind === "turn" && call === FINISHED_TURN;

/** What each terminal agent is waiting for, and the cards that stand for it. */
export class Waits {
  constructor(
    private readonly store: Store,
    private readonly cards: Cards,
    private readonly questions: Questions,
    private readonly deliveries: Deliveries,
  ) {}

  where(condition: string, params: SqlParams = []): Wait[] {
    return this.store.all(waitRow, `SELECT * FROM waits WHERE ${condition}`, params);
  }

  find(id: string): Wait | undefined {
    return this.where("id = ?", [id])[0];
  }

  of(sessionId: string): Wait[] {
    return this.where("session_id = ?", [sessionId]);
  }

  cardsOf(wait: Wait): Card[] {
    return wait.cardIds.flatMap((id) => this.cards.find(id) ?? []);
  }

  open(
    wait: Omit<Wait, "id" | "cardIds" | "listener" | "sentAt">,
    cards: Card[],
    listener: ProcessId | undefined,
  ): string {
    const id = newId("wait");
    const cardIds = JSON.stringify(cards.map((card) => card.id));
    insertRow(this.store, "waits", {
      ...wait,
      id,
      cardIds,
      listener: listener && JSON.stringify({ pid: listener.pid, startedAt: listener.startedAt }),
    });
    return id;
  }

  loseListener(wait: Wait): void {
    updateRow(this.store, "waits", wait.id, { listener: null });
  }

  markSent(wait: Wait, sentAt: number | null): void {
    updateRow(this.store, "waits", wait.id, { listener: null, sentAt });
  }

  /** The CLI says that this dialog was answered. */
  confirm(wait: Wait): void {
    if (wait.sentAt !== null) for (const card of this.cardsOf(wait)) this.cards.markActedOn(card);
  }

  /**
   * The agent waits no longer. Open cards are withdrawn, and an answer that has not gone in never will: the agent would
   * take an old "yes" for the answer to whatever it asked last.
   */
  close(wait: Wait, why: string): void {
    this.store.transaction(() => {
      this.questions.reconcile();
      for (const card of this.cardsOf(wait)) {
        // What a turn reported is still worth reading.
        if (card.kind !== "report") this.cards.withdraw(card, why);
        for (const unsent of this.deliveries.queued(wait.sessionId).filter(({ cardId }) => cardId === card.id)) {
          this.questions.abandon(unsent, why);
        }
        const isUncollected = card.status === "answered" && this.cards.markActedOn(card);
        if (isUncollected && card.answeredBy !== "person")
          this.cards.record(card, KEEPER, "reply.dropped", { reason: why });
      }
      this.store.run("DELETE FROM waits WHERE id = ?", [wait.id]);
    });
  }
}
