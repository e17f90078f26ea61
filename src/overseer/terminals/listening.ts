import { type Clock, MINUTE_MS } from "../base/clock";
import { stillRunning } from "../base/process-table";
import { type DueAt, earliest, endOfWait } from "../base/reconcile";
import { answerText } from "../inbox/answers";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Holds } from "../inbox/holds";
import type { Deliveries } from "../sessions/deliveries";
import { asOverseerReply } from "../sessions/prompt-text";
import type { Questions } from "../sessions/questions";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import type { Windows } from "../windows/windows";
import { typedAnswer, wakingAnswer } from "./answer-text";
import { cliOf } from "./clis/catalog";
import type { WaitOutcome } from "./events";
import type { Tracking } from "./tracking";
import { EVIDENCE_LIMIT_MS } from "./typing";
import { ALLOW, leaveToTerminal } from "./wait-cards";
import { followsFinishedTurn, type Wait, type Waits } from "./waits";

interface Needs {
  clock: Clock;
  store: Store;
  settings: Settings;
  cards: Cards;
  holds: Holds;
  windows: Windows;
  sessions: Sessions;
  questions: Questions;
  deliveries: Deliveries;
  waits: Waits;
  tracking: Tracking;
}

// A prompt that the person queued during the turn waits for as long as the hook does.
const LONGEST_HOLD_MS = 30 * MINUTE_MS;
const NOT_LISTENING = "the agent is not listening for it. Answer in its terminal.";

function mayYetBeAnswered({ status, answerable, holder, boundFor }: Card): boolean {
  return status === "answered" || (status === "open" && (answerable || holder !== null || boundFor !== null));
}

function isTypedInto(session: Session): boolean {
  return session.terminal !== null && !!cliOf(session)?.keys;
}

/** Answers that go in through a waiting hook: an overseer's replies, and whatever settles a dialog. */
export class Listening {
  constructor(private readonly needs: Needs) {}

  /** What the wait's hook should do now. Changes nothing. */
  outcomeOf(waitId: string): WaitOutcome {
    const { settings, sessions, waits } = this.needs;
    const wait = waits.find(waitId);
    const session = sessions.find(wait?.sessionId);
    if (!wait || !session || wait.sentAt !== null || this.mustLetGo(wait)) return { type: "leave" };
    // Its card may have been given back meanwhile.
    if (!wait.listener && cliOf(session)?.isHeldByHook) return { type: "leave" };
    if (settings.read().paused) return { type: "keep-waiting" };
    return wait.kind === "turn" ? this.afterTurn(wait, session) : this.inDialog(wait, session);
  }

  collect(waitId: string): WaitOutcome {
    const { clock, sessions, deliveries, waits, tracking } = this.needs;
    const outcome = this.outcomeOf(waitId);
    const wait = waits.find(waitId);
    if (!wait || outcome.type === "keep-waiting") return outcome;
    if (outcome.type === "leave" || outcome.type === "wake") {
      if (outcome.type === "wake") for (const delivery of this.queuedFor(wait)) deliveries.markSent(delivery);
      waits.loseListener(wait);
    } else if (cliOf(sessions.get(wait.sessionId))?.confirmsDialogs) {
      waits.markSent(wait, clock.now());
    } else {
      for (const card of waits.cardsOf(wait)) this.needs.cards.markActedOn(card);
      waits.close(wait, "It was answered.");
      sessions.update(wait.sessionId, { state: tracking.stateOf(wait.sessionId, "working") });
    }
    return outcome;
  }

  /** Whatever counted on a hook that has gone is given back to the person. */
  async reconcile(): Promise<DueAt> {
    const { store, waits } = this.needs;
    const listeners = waits
      .where("listener IS NOT NULL")
      .flatMap((wait) => (wait.listener ? { ...wait.listener, wait } : []));
    const running = new Set(await stillRunning(listeners));
    for (const { wait } of listeners.filter((each) => !running.has(each) || this.mustLetGo(each.wait)))
      waits.loseListener(wait);
    for (const wait of waits.where("true")) store.transaction(() => this.closeIfOver(wait));
    const deadlines = waits
      .where("sent_at IS NOT NULL")
      .map((wait) => store.transaction(() => this.awaitEvidence(wait)));
    for (const wait of waits.where("listener IS NULL AND sent_at IS NULL"))
      store.transaction(() => this.giveBack(wait));
    return earliest(deadlines);
  }

  /** A hook that holds its CLI's screen stays only while we know that nobody is there. */
  private mustLetGo(wait: Wait): boolean {
    const { clock, settings, sessions, windows } = this.needs;
    const session = sessions.find(wait.sessionId);
    if (!session || !cliOf(session)?.isHeldByHook) return false;
    const isAway = !!windows.ownerOf(session.terminal) && !windows.isLookedAt(session.terminal);
    return !isAway || settings.read().paused || clock.now() - wait.openedAt >= LONGEST_HOLD_MS;
  }

  private awaitEvidence(wait: Wait): DueAt {
    const { clock, cards, waits } = this.needs;
    const dueAt = endOfWait(wait.sentAt ?? 0, EVIDENCE_LIMIT_MS, clock.now());
    if (dueAt > clock.now()) return dueAt;
    waits.markSent(wait, null);
    for (const card of waits.cardsOf(wait))
      cards.reopen(card, "The answer was sent, but the agent never confirmed it. Look at its terminal.");
    return undefined;
  }

  private closeIfOver(wait: Wait): void {
    const { sessions, waits, tracking } = this.needs;
    const state = sessions.find(wait.sessionId)?.state ?? "ended";
    if (state === "ended") waits.close(wait, "Its session ended.");
    else if (followsFinishedTurn(wait) && !waits.cardsOf(wait).some(mayYetBeAnswered))
      waits.close(wait, "It was settled.");
    // A dialog is still on screen after its card is dismissed. A question in a message is not asked any more.
    else if (wait.kind === "turn" && waits.cardsOf(wait).some((card) => card.status === "dismissed")) {
      waits.close(wait, "It was dismissed.");
      if (state === "asking") sessions.update(wait.sessionId, { state: tracking.stateOf(wait.sessionId, "idle") });
    }
  }

  private giveBack(wait: Wait): void {
    const { store, cards, holds, sessions, questions, waits } = this.needs;
    for (const card of waits.cardsOf(wait)) {
      // A finished turn can still be judged.
      if ((card.holder || card.boundFor) && !followsFinishedTurn(wait))
        holds.release(card, "An overseer's reply could not reach this session.");
      if (card.status === "answered" && wait.kind !== "turn")
        cards.reopen(card, `The answer did not arrive: ${NOT_LISTENING}`);
    }
    const session = sessions.find(wait.sessionId);
    for (const delivery of this.queuedFor(wait)) {
      if (delivery.origin === "overseer" || !session || !isTypedInto(session))
        questions.giveBack(delivery, NOT_LISTENING);
    }
    if (session && cliOf(session)?.isHeldByHook) for (const card of waits.cardsOf(wait)) leaveToTerminal(store, card);
  }

  private afterTurn(wait: Wait, session: Session): WaitOutcome {
    // The person's words are typed wherever they can be, so that they count as the person's.
    const [delivery] = this.queuedFor(wait).filter((each) => each.origin === "overseer" || !isTypedInto(session));
    const mustWait = session.state === "needs-permission" || this.needs.windows.isLookedAt(session.terminal);
    if (!delivery || mustWait) return { type: "keep-waiting" };
    const isOwnPrompt = delivery.origin === "person" && !cliOf(session)?.keys;
    return { type: "wake", text: isOwnPrompt ? typedAnswer(delivery) : wakingAnswer(delivery) };
  }

  private inDialog(wait: Wait, session: Session): WaitOutcome {
    const cards = this.needs.waits.cardsOf(wait);
    const answered = cards.flatMap((card) => (card.answer ? { ...card, answer: card.answer } : []));
    const [first] = answered;
    const isPersons = (card: Card) => card.answeredBy === "person";
    // The hook stays after a dismissal too, since it alone can report that the dialog was cancelled.
    if (!first || answered.length < wait.cardIds.length) return { type: "keep-waiting" };
    if (wait.kind === "approval") {
      const isAllowed = isPersons(first) && first.answer.choices[0] === ALLOW;
      return isAllowed ? { type: "allow" } : { type: "deny", words: first.answer.words };
    }
    if (!answered.every(isPersons) && this.needs.windows.isLookedAt(session.terminal)) return { type: "keep-waiting" };
    const label = (card: Card, text: string) => (isPersons(card) ? text : asOverseerReply(text));
    return { type: "answers", answers: answered.map((card) => label(card, answerText(card, card.answer))) };
  }

  private queuedFor(wait: Wait) {
    return this.needs.deliveries
      .queued(wait.sessionId)
      .filter((delivery) => wait.cardIds.includes(delivery.cardId ?? ""));
  }
}
