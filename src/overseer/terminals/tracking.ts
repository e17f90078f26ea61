import type { Clock } from "../base/clock";
import type { ProcessId } from "../base/process-table";
import { clipMiddle, oneLine } from "../base/text";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Deliveries } from "../sessions/deliveries";
import { questionIn } from "../sessions/question-wording";
import { FINISHED_TURN, type Questions } from "../sessions/questions";
import { raisedBy, type Session, type SessionState } from "../sessions/session";
import type { SessionChange, Sessions } from "../sessions/sessions";
import type { Windows } from "../windows/windows";
import { isTypedAnswer, isWakingAnswer } from "./answer-text";
import type { TerminalEvent } from "./events";
import { takesAnswer, WaitCards } from "./wait-cards";
import { followsFinishedTurn, type Wait, type Waits } from "./waits";

const FAILURE_TOPIC = "terminal-failed";
const FAILURE_TITLES = {
  failed: "stopped with an error",
  limited: "reached its usage limit",
  "needs-sign-in": "needs you to sign in",
};
// What a session goes back to when the wait behind one of these states is over.
const WAITING_STATES: Partial<Record<SessionState, SessionState>> = { asking: "idle", "needs-permission": "working" };
const SUBJECT_LENGTH = 80;
const LAST_MESSAGE_LENGTH = 2000;

interface Needs {
  clock: Clock;
  cards: Cards;
  windows: Windows;
  sessions: Sessions;
  questions: Questions;
  deliveries: Deliveries;
  waits: Waits;
}

/** Whose event it is, and when it happened. Hooks run side by side, so events can arrive out of order. */
export interface Heard {
  session: Session;
  at: number;
  agentPid: number;
  listener: ProcessId | undefined;
}

type EventOf<Type> = Extract<TerminalEvent, { type: Type }>;

/** Whether the wait is of the conversation that sent the event, or of one of its subagents. */
function isWithin(wait: Wait, { thread }: { thread?: string | undefined }): boolean {
  return !thread || wait.thread === thread || wait.thread.startsWith(`${thread}/`);
}

/** Turns the events of a terminal agent's hooks into its state and its cards. */
export class Tracking {
  private readonly waitCards: WaitCards;

  constructor(private readonly needs: Needs) {
    this.waitCards = new WaitCards(needs);
  }

  /** Returns the id of the wait that the event opened, if it opened one. */
  hear(event: TerminalEvent, heard: Heard): string | undefined {
    switch (event.type) {
      case "approval-shown":
      case "questions-shown":
        return this.dialogShown(event, heard);
      case "turn-ended":
        return this.turnEnded(event, heard);
      case "tool-finished":
      case "dialog-cancelled":
        this.callEnded(event, heard);
        break;
      case "prompted":
        this.prompted(event, heard);
        break;
      case "failed":
        this.failed(event, heard);
        break;
      case "started":
        this.closeWaits(heard, () => true, "Its conversation was cleared.");
        // A conversation that ended can be resumed in the same process.
        this.setState(heard, "idle", { pid: heard.agentPid });
        break;
      case "interrupted":
        this.closeWaits(heard, (wait) => isWithin(wait, event) && wait.kind !== "turn", "Its turn was interrupted.");
        this.setState(heard, "idle");
        break;
      case "conversation-ended":
      case "ended":
        this.closeWaits(heard, () => true, "Its session ended.");
        this.setState(heard, "ended", { pid: null });
    }
    return undefined;
  }

  /** An open dialog outranks whatever else is going on. */
  stateOf(sessionId: string, otherwise: SessionState): SessionState {
    const kinds = this.needs.waits
      .of(sessionId)
      .filter((wait) => !followsFinishedTurn(wait))
      .map((wait) => wait.kind);
    if (kinds.includes("approval")) return "needs-permission";
    return kinds.includes("questions") || (kinds.includes("turn") && otherwise === "idle") ? "asking" : otherwise;
  }

  /** Everything that we send in names its card, so a prompt that names the card shows that it arrived. */
  private noteEvidence(session: Session, prompt: string): void {
    const { deliveries, waits } = this.needs;
    for (const delivery of deliveries.sent(session.id).filter(({ cardId }) => cardId && prompt.includes(cardId))) {
      deliveries.markDelivered(delivery);
      const answered = waits.of(session.id).find((wait) => wait.cardIds.includes(delivery.cardId ?? ""));
      if (answered) waits.close(answered, "It was answered.");
    }
  }

  private prompted(event: EventOf<"prompted">, heard: Heard): void {
    const { cards, windows } = this.needs;
    const { session, at } = heard;
    this.noteEvidence(session, event.text);
    if (!this.isLate(heard)) cards.withdraw(cards.findOpen(FAILURE_TOPIC, session.id), "It was prompted again.");
    if (!event.byPerson || isWakingAnswer(event.text)) {
      this.setState(heard, "working");
      return;
    }
    if (!isTypedAnswer(event.text)) {
      const why = "It was prompted in its terminal first.";
      this.closeWaits(heard, (wait) => isWithin(wait, event), why);
      const overtaken = cards.where("session_id = ? AND status = 'open' AND topic IN ('ask', ?) AND created_at <= ?", [
        session.id,
        FINISHED_TURN,
        at,
      ]);
      for (const card of overtaken) cards.withdraw(card, why);
      if (session.terminal !== null) windows.notePrompt({ terminal: session.terminal, at });
    }
    const subject = session.subject ?? oneLine(event.text, SUBJECT_LENGTH);
    this.setState(heard, "working", { subject, unread: false, promptedAt: at });
  }

  private turnEnded(event: EventOf<"turn-ended">, heard: Heard): string | undefined {
    const { session, listener } = heard;
    const { thread = "" } = event;
    // Some CLIs end a failed turn like any other, but without a word.
    if (!event.message && session.state in FAILURE_TITLES) return undefined;
    const isIgnored = session.mark === "ignore";
    const isNews = !this.isLate(heard) && !isIgnored;
    const asked = isNews ? questionIn(event.message) : undefined;
    // A turn that a background job started leaves an earlier question standing, and so does a subagent's dialog.
    this.closeWaits(
      heard,
      (wait) => wait.thread === thread && (wait.kind !== "turn" || !!asked || followsFinishedTurn(wait)),
      "It has asked something else, or moved on.",
    );
    const question = asked && { topic: "turn" as const, ...asked, body: event.message, takesReply: !!listener };
    const card = question
      ? this.waitCards.question(session, "turn", question)
      : isNews && this.needs.questions.turnFinished(session, event.message);
    const call = question ? "" : FINISHED_TURN;
    const wait =
      card && (question || card.boundFor) ? this.openWait(heard, "turn", [card], { thread, call }) : undefined;
    this.setState(heard, "idle", { unread: !isIgnored, lastMessage: clipMiddle(event.message, LAST_MESSAGE_LENGTH) });
    return wait;
  }

  private failed(event: EventOf<"failed">, heard: Heard): void {
    const { session } = heard;
    if (this.isLate(heard)) return;
    this.closeWaits(heard, (wait) => wait.thread === (event.thread ?? ""), "Its turn failed.");
    this.setState(heard, event.state, {
      detail: clipMiddle(event.message, LAST_MESSAGE_LENGTH),
      limitResetsAt: event.resetsAt ?? null,
    });
    const title = `${session.name} ${FAILURE_TITLES[event.state]}`;
    this.needs.cards.raise({
      kind: "alert",
      topic: FAILURE_TOPIC,
      key: session.id,
      title,
      body: event.message,
      ...raisedBy(session),
    });
  }

  private dialogShown(event: EventOf<"approval-shown" | "questions-shown">, heard: Heard): string | undefined {
    const { cards } = this.needs;
    const { session, listener } = heard;
    this.closeWaits(heard, (wait) => wait.thread === event.thread && wait.call === event.call, "It asked again.");
    if (event.type === "approval-shown" && event.replacesOthers)
      this.closeWaits(heard, (wait) => wait.kind === "approval", "It was answered in the terminal.");
    cards.requireRoomFor(session.id);
    const raised =
      event.type === "questions-shown"
        ? event.questions.map((each) =>
            this.waitCards.question(
              session,
              "questions",
              { topic: "dialog", ...each, takesReply: !!listener },
              event.onlyInTerminal,
            ),
          )
        : [this.waitCards.approval(session, event)];
    const wait = this.openWait(heard, event.type === "questions-shown" ? "questions" : "approval", raised, event);
    this.setState(heard, "working");
    return wait;
  }

  private callEnded(event: EventOf<"tool-finished" | "dialog-cancelled">, heard: Heard): void {
    const isThisCall = (wait: Wait) => wait.thread === event.thread && wait.call === event.call;
    for (const wait of this.needs.waits.of(heard.session.id).filter(isThisCall)) this.needs.waits.confirm(wait);
    if (!this.closeWaits(heard, isThisCall, "It was answered in the terminal.")) return;
    // Cancelling a dialog also ends the turn, and no other hook says so.
    this.setState(heard, event.type === "dialog-cancelled" ? "idle" : "working");
  }

  /** Returns the wait's id if the hook has reason to stay. */
  private openWait(
    { session, at, listener }: Heard,
    kind: Wait["kind"],
    cards: Card[],
    { thread, call, onlyInTerminal }: Pick<EventOf<"approval-shown">, "thread" | "call" | "onlyInTerminal">,
  ): string | undefined {
    const isAnswerable = !onlyInTerminal && takesAnswer(session, kind);
    const wait = { sessionId: session.id, kind, thread, call, openedAt: at };
    const id = this.needs.waits.open(wait, cards, isAnswerable ? listener : undefined);
    return isAnswerable ? id : undefined;
  }

  /** Returns whether there were any. An event cannot end a wait that began after it. */
  private closeWaits({ session, at }: Heard, isOver: (wait: Wait) => boolean, why: string): boolean {
    const { waits, clock } = this.needs;
    const over = waits
      .of(session.id)
      .filter((wait) => (wait.openedAt <= at || wait.openedAt > clock.now()) && isOver(wait));
    for (const wait of over) waits.close(wait, why);
    return over.length > 0;
  }

  /** A later event has been heard already. One from the future means only that the clock was set back. */
  private isLate({ session, at }: Heard): boolean {
    return at < session.eventAt && session.eventAt <= this.needs.clock.now();
  }

  private setState(heard: Heard, state: SessionState, more: SessionChange = {}): void {
    const { session, at } = heard;
    const change = this.isLate(heard)
      ? { state: this.stateOf(session.id, WAITING_STATES[session.state] ?? session.state) }
      : {
          state: this.stateOf(session.id, state),
          knownBy: "hook" as const,
          detail: null,
          limitResetsAt: null,
          eventAt: at,
          ...more,
        };
    this.needs.sessions.update(session.id, change);
  }
}
