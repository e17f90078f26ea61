import type { SessionState } from "../sessions/session";
import type { TerminalEvent } from "./events";
import { type EventOf, type Heard, isWithin, Timeline } from "./timeline";
import { type TrackingNeeds, TurnEvents } from "./turn-events";
import { WaitCards } from "./wait-cards";
import type { Wait } from "./waits";

/** Turns the events of a terminal agent's hooks into its state and its cards. */
export class Tracking {
  private readonly waitCards: WaitCards;
  private readonly timeline: Timeline;
  private readonly turns: TurnEvents;

  constructor(private readonly needs: TrackingNeeds) {
    this.waitCards = new WaitCards(needs);
    this.timeline = new Timeline(needs);
    this.turns = new TurnEvents(needs, this.timeline, this.waitCards);
  }

  /** Returns the id of the wait that the event opened, if it opened one. */
  hear(event: TerminalEvent, heard: Heard): string | undefined {
    switch (event.type) {
      case "approval-shown":
      case "questions-shown":
        return this.dialogShown(event, heard);
      case "turn-ended":
        return this.turns.turnEnded(event, heard);
      case "tool-finished":
      case "dialog-cancelled":
        this.callEnded(event, heard);
        break;
      case "prompted":
        this.turns.prompted(event, heard);
        break;
      case "failed":
        this.turns.failed(event, heard);
        break;
      case "started":
        this.timeline.closeWaits(heard, () => true, "Its conversation was cleared.");
        // A conversation that ended can be resumed in the same process.
        this.timeline.setState(heard, "idle", { pid: heard.agentPid });
        break;
      case "interrupted":
        this.timeline.closeWaits(
          heard,
          (wait) => isWithin(wait, event) && wait.kind !== "turn",
          "Its turn was interrupted.",
        );
        this.timeline.setState(heard, "idle");
        break;
      case "conversation-ended":
      case "ended":
        this.timeline.closeWaits(heard, () => true, "Its session ended.");
        this.timeline.setState(heard, "ended", { pid: null });
    }
    return undefined;
  }

  stateOf(sessionId: string, otherwise: SessionState): SessionState {
    return this.timeline.stateOf(sessionId, otherwise);
  }

  private dialogShown(event: EventOf<"approval-shown" | "questions-shown">, heard: Heard): string | undefined {
    const { cards } = this.needs;
    const { session, listener } = heard;
    this.timeline.closeWaits(
      heard,
      (wait) => wait.thread === event.thread && wait.call === event.call,
      "It asked again.",
    );
    if (event.type === "approval-shown" && event.replacesOthers)
      this.timeline.closeWaits(heard, (wait) => wait.kind === "approval", "It was answered in the terminal.");
    cards.requireRoomForDialog(session.id);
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
    const wait = this.timeline.openWait(
      heard,
      event.type === "questions-shown" ? "questions" : "approval",
      raised,
      event,
    );
    this.timeline.setState(heard, "working");
    return wait;
  }

  private callEnded(event: EventOf<"tool-finished" | "dialog-cancelled">, heard: Heard): void {
    const isThisCall = (wait: Wait) => wait.thread === event.thread && wait.call === event.call;
    for (const wait of this.needs.waits.of(heard.session.id).filter(isThisCall)) this.needs.waits.confirm(wait);
    if (!this.timeline.closeWaits(heard, isThisCall, "It was answered in the terminal.")) return;
    // Cancelling a dialog also ends the turn, and no other hook says so.
    this.timeline.setState(heard, event.type === "dialog-cancelled" ? "idle" : "working");
  }
}
