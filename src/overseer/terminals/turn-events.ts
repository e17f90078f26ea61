import type { Clock } from "../base/clock";
import { clipMiddle, oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";
import type { Deliveries } from "../sessions/deliveries";
import { questionIn } from "../sessions/question-wording";
import { FINISHED_TURN, type Questions } from "../sessions/questions";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Windows } from "../windows/windows";
import { isTypedAnswer, isWakingAnswer } from "./answer-text";
import { FAILURE_TOPIC, isFailure, raiseFailure } from "./failure-card";
import { type EventOf, type Heard, isWithin, type Timeline } from "./timeline";
import type { WaitCards } from "./wait-cards";
import { followsFinishedTurn, type Waits } from "./waits";

const SUBJECT_LENGTH = 80;
const LAST_MESSAGE_LENGTH = 2000;

export interface TrackingNeeds {
  clock: Clock;
  cards: Cards;
  windows: Windows;
  sessions: Sessions;
  questions: Questions;
  deliveries: Deliveries;
  waits: Waits;
}

/** What the start, the end and the failure of a turn do to a terminal agent's state and cards. */
export class TurnEvents {
  constructor(
    private readonly needs: TrackingNeeds,
    private readonly timeline: Timeline,
    private readonly waitCards: WaitCards,
  ) {}

  /** Everything that we send in names its card, so a prompt that names the card shows that it arrived. */
  private noteEvidence(session: Session, prompt: string): void {
    const { deliveries, waits } = this.needs;
    for (const delivery of deliveries.sent(session.id).filter(({ cardId }) => cardId && prompt.includes(cardId))) {
      deliveries.markDelivered(delivery);
      const answered = waits.of(session.id).find((wait) => wait.cardIds.includes(delivery.cardId ?? ""));
      if (answered) waits.close(answered, "It was answered.");
    }
  }

  prompted(event: EventOf<"prompted">, heard: Heard): void {
    const { cards, windows } = this.needs;
    const { session, at } = heard;
    this.noteEvidence(session, event.text);
    if (!this.timeline.isLate(heard))
      cards.withdraw(cards.findOpen(FAILURE_TOPIC, session.id), "It was prompted again.");
    if (!event.byPerson || isWakingAnswer(event.text)) {
      this.timeline.setState(heard, "working");
      return;
    }
    if (!isTypedAnswer(event.text)) {
      const why = "It was prompted in its terminal first.";
      this.timeline.closeWaits(heard, (wait) => isWithin(wait, event), why);
      const overtaken = cards.where("session_id = ? AND status = 'open' AND topic IN ('ask', ?) AND created_at <= ?", [
        session.id,
        FINISHED_TURN,
        at,
      ]);
      for (const card of overtaken) cards.withdraw(card, why);
      if (session.terminal !== null) windows.notePrompt({ terminal: session.terminal, at });
    }
    const subject = session.subject ?? oneLine(event.text, SUBJECT_LENGTH);
    this.timeline.setState(heard, "working", { subject, unread: false, promptedAt: at });
  }

  turnEnded(event: EventOf<"turn-ended">, heard: Heard): string | undefined {
    const { session, listener } = heard;
    const { thread = "" } = event;
    // Some CLIs end a failed turn like any other, but without a word.
    if (!event.message && isFailure(session.state)) return undefined;
    const isIgnored = session.mark === "ignore";
    const isNews = !this.timeline.isLate(heard) && !isIgnored;
    const asked = isNews ? questionIn(event.message) : undefined;
    // A turn that a background job started leaves an earlier question standing, and so does a subagent's dialog.
    this.timeline.closeWaits(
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
      card && (question || card.boundFor) ? this.timeline.openWait(heard, "turn", [card], { thread, call }) : undefined;
    this.timeline.setState(heard, "idle", {
      unread: !isIgnored,
      lastMessage: clipMiddle(event.message, LAST_MESSAGE_LENGTH),
    });
    return wait;
  }

  failed(event: EventOf<"failed">, heard: Heard): void {
    const { session } = heard;
    if (this.timeline.isLate(heard)) return;
    this.timeline.closeWaits(heard, (wait) => wait.thread === (event.thread ?? ""), "Its turn failed.");
    this.timeline.setState(heard, event.state, {
      detail: clipMiddle(event.message, LAST_MESSAGE_LENGTH),
      limitResetsAt: event.resetsAt ?? null,
    });
    raiseFailure(this.needs.cards, session, event.state, { body: event.message });
  }
}
