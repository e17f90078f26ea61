import type { Clock } from "../base/clock";
import { LIMITS } from "../base/limits";
import { answerText } from "../inbox/answers";
import type { Card, NewCard } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { KEEPER } from "../ledger/ledger";
import type { Store } from "../store/store";
import type { Deliveries, Delivery } from "./deliveries";
import { raisedBy, type Session } from "./session";
import type { Sessions } from "./sessions";

export type Question = Pick<Card, "title" | "body" | "options"> &
  Partial<Pick<Card, "multiple" | "recommendation" | "parts" | "number">> & {
    /** `ask` came from our tool, `turn` ended a turn, and `dialog` is the CLI's own question tool. */
    topic: "ask" | "turn" | "dialog";
    /** False when nothing of the session is listening for an overseer's reply. */
    takesReply: boolean;
  };

/** Who gets a new card: the watcher that it is bound for, or the reason why it goes to the person. */
export type Route = Pick<NewCard, "boundFor" | "reason">;

export const FINISHED_TURN = "finished";
export const isFinishedTurn = ({ topic }: Pick<Card, "topic">) => topic === FINISHED_TURN;

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  sessions: Sessions;
  deliveries: Deliveries;
  routeFor(session: Session, question: Question): Route;
  routeForFinishedTurn(session: Session): Route | undefined;
}

/** Turns a session's question into a card, and the card's answer into a delivery. */
export class Questions {
  constructor(private readonly needs: Needs) {}

  raise(session: Session, question: Question): Card {
    const { cards, routeFor } = this.needs;
    return cards.raise({ kind: "question", ...question, ...raisedBy(session), ...routeFor(session, question) });
  }

  /** A turn that asks nothing gets a card only if its session reports to an overseer. */
  turnFinished(session: Session, message: string): Card | undefined {
    const { cards, routeForFinishedTurn } = this.needs;
    const hasRoom = cards.count("status = 'open' AND session_id = ?", [session.id]) < LIMITS.openCardsPerSource;
    const route = message.trim() && hasRoom ? routeForFinishedTurn(session) : undefined;
    const report = {
      kind: "report",
      topic: FINISHED_TURN,
      title: `${session.name} finished a turn`,
      body: message,
    } as const;
    return route && cards.raise({ ...report, ...raisedBy(session), ...route });
  }

  /** An answer did not arrive, and the question still stands. The person gets it back, with the answer's words. */
  giveBack(delivery: Delivery, why: string): void {
    const { store, cards, deliveries } = this.needs;
    const card = cards.find(delivery.cardId ?? "");
    const whose = delivery.origin === "person" ? "Your answer" : "The overseer's reply";
    store.transaction(() => {
      deliveries.drop(delivery);
      if (card) cards.reopen(card, `${whose} did not arrive: ${why}`);
    });
  }

  /** An answer did not arrive, and the question has gone. Nothing that the person wrote is lost, and the board is put right. */
  abandon(delivery: Delivery, why: string): void {
    const { store, cards, sessions, deliveries } = this.needs;
    const card = cards.find(delivery.cardId ?? "");
    const session = sessions.get(delivery.sessionId);
    store.transaction(() => {
      deliveries.drop(delivery);
      if (!card) return;
      if (delivery.origin !== "person") {
        cards.record(card, KEEPER, "reply.dropped", { reason: why });
        return;
      }
      const body = `${why}\n\nIt asked: ${card.title}\nYou answered: ${delivery.text}`;
      const title = `Your answer did not reach ${session.name}`;
      cards.raise({ kind: "alert", topic: "undelivered", title, body, ...raisedBy(session) });
    });
  }

  reconcile(): undefined {
    const { store, cards, sessions } = this.needs;
    for (const card of ["ask", "turn", FINISHED_TURN].flatMap((topic) => cards.awaitingAction(topic))) {
      store.transaction(() => this.queueAnswer(card));
    }
    for (const client of sessions.where("origin = 'client' AND state <> 'ended'")) {
      const isAsking = cards.count("session_id = ? AND status = 'open' AND kind = 'question'", [client.id]) > 0;
      sessions.update(client.id, { state: isAsking ? "asking" : "idle" });
    }
  }

  private queueAnswer(card: Card): void {
    const { clock, cards, sessions, deliveries } = this.needs;
    const session = sessions.find(card.sessionId);
    cards.markActedOn(card);
    if (!session || !card.answer) return;
    const origin = card.answeredBy === "person" ? "person" : "overseer";
    deliveries.enqueue({ sessionId: session.id, origin, text: answerText(card, card.answer), cardId: card.id });
    if (origin === "person") sessions.update(session.id, { promptedAt: clock.now() });
  }
}
