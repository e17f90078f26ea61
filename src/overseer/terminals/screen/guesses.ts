import { z } from "zod";
import { resetTimeIn } from "../../backends/reset-time";
import type { Clock } from "../../base/clock";
import { clipMiddle } from "../../base/text";
import type { Card } from "../../inbox/card";
import type { Cards } from "../../inbox/cards";
import type { Deliveries } from "../../sessions/deliveries";
import { questionIn } from "../../sessions/question-wording";
import type { Questions } from "../../sessions/questions";
import { raisedBy, type Session } from "../../sessions/session";
import type { Sessions } from "../../sessions/sessions";
import type { Store } from "../../store/store";
import { cliOf } from "../clis/catalog";
import { isFailure, raiseFailure } from "../failure-card";
import { titleOf } from "./dialogs";
import type { Guess } from "./guess";

export const guessTables = ["CREATE TABLE guesses (session_id TEXT PRIMARY KEY, about TEXT NOT NULL, card_id TEXT)"];

const guessRow = z.object({ sessionId: z.string(), about: z.string(), cardId: z.string().nullable() });

const GUESSED = "This is a guess from its screen";
const LAST_MESSAGE_LENGTH = 2000;

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  sessions: Sessions;
  questions: Questions;
  deliveries: Deliveries;
}

/** Only into a CLI whose input box we can read, and whose process we can see holding the keyboard. */
export function takesTyping(session: Session): boolean {
  return cliOf(session) !== undefined && session.pid !== null;
}

/** The guess that each session stands at, and the card that was raised for it. */
export class Guesses {
  constructor(private readonly needs: Needs) {}

  all() {
    return this.needs.store.all(guessRow, "SELECT * FROM guesses");
  }

  of(sessionId: string) {
    return this.needs.store.get(guessRow, "SELECT * FROM guesses WHERE session_id = ?", [sessionId]);
  }

  /** The guess's text must have been scrubbed. */
  set(session: Session, guess: Guess): void {
    const { store, clock, sessions } = this.needs;
    const { state, text, about, isDialog } = guess;
    const shown = clipMiddle(text, LAST_MESSAGE_LENGTH);
    store.transaction(() => {
      this.forget(session.id, "Its screen has moved on.");
      const card = session.mark === "ignore" ? undefined : this.raise(session, guess);
      store.run("INSERT INTO guesses (session_id, about, card_id) VALUES (?, ?, ?)", [
        session.id,
        about,
        card?.id ?? null,
      ]);
      sessions.update(session.id, {
        state,
        knownBy: "guess",
        eventAt: clock.now(),
        detail: isFailure(state) ? shown : null,
        limitResetsAt: (state === "limited" && resetTimeIn(text, clock.now())) || null,
        ...(state === "working" && { unread: false }),
        ...(text && !isDialog && !isFailure(state) && { unread: session.mark !== "ignore", lastMessage: shown }),
      });
    });
  }

  /** An answer that has not gone in never will: the agent would take it for the answer to whatever it asks next. */
  forget(sessionId: string, why: string, { keepsAlert = false } = {}): void {
    const { store, cards, questions, deliveries } = this.needs;
    store.transaction(() => {
      const card = cards.find(this.of(sessionId)?.cardId ?? "");
      if (card?.status === "answered") questions.reconcile();
      if (!keepsAlert || card?.kind !== "alert") cards.withdraw(card, why);
      for (const unsent of deliveries.queued(sessionId)) if (unsent.cardId === card?.id) questions.abandon(unsent, why);
      store.run("DELETE FROM guesses WHERE session_id = ?", [sessionId]);
    });
  }

  /** No such card is ever held for an overseer. */
  private raise(session: Session, { state, text: body, isDialog }: Guess): Card | undefined {
    const { cards } = this.needs;
    if (isFailure(state)) return raiseFailure(cards, session, state, { body, reason: `${GUESSED}.` });
    if (state !== "asking" && state !== "needs-permission") return undefined;
    const asked = isDialog ? undefined : questionIn(body);
    const draft = { title: asked?.title ?? titleOf(body), body, ...raisedBy(session) };
    if (asked && takesTyping(session)) {
      const reason = `${GUESSED}, so no overseer answers it.`;
      return cards.raise({ kind: "question", topic: "turn", ...draft, options: asked.options, reason });
    }
    const inTerminal = { ...draft, answerable: false, reason: `${GUESSED}. Answer in its terminal.` };
    return state === "asking"
      ? cards.raise({ kind: "question", topic: "dialog", ...inTerminal })
      : cards.raise({ kind: "approval", topic: "permission", ...inTerminal });
  }
}
