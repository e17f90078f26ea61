import type { Clock } from "../base/clock";
import type { ProcessId } from "../base/process-table";
import type { Card } from "../inbox/card";
import type { Session, SessionState } from "../sessions/session";
import type { SessionChange, Sessions } from "../sessions/sessions";
import type { TerminalEvent } from "./events";
import { takesAnswer } from "./wait-cards";
import { followsFinishedTurn, type Wait, type Waits } from "./waits";

// What a session goes back to when the wait behind one of these states is over.
const WAITING_STATES: Partial<Record<SessionState, SessionState>> = { asking: "idle", "needs-permission": "working" };

/** Whose event it is, and when it happened. Hooks run side by side, so events can arrive out of order. */
export interface Heard {
  session: Session;
  at: number;
  /** By default it is now. Whatever lay in the future then was from before the clock was set back. */
  heardAt?: number | undefined;
  agentPid: number;
  listener: ProcessId | undefined;
}

export type EventOf<Type> = Extract<TerminalEvent, { type: Type }>;

/** Whether the wait is of the conversation that sent the event, or of one of its subagents. */
export function isWithin(wait: Wait, { thread }: { thread?: string | undefined }): boolean {
  return !thread || wait.thread === thread || wait.thread.startsWith(`${thread}/`);
}

/** Changes a terminal agent's state and waits in the order in which things happened, whatever order they are heard in. */
export class Timeline {
  constructor(private readonly needs: { clock: Clock; sessions: Sessions; waits: Waits }) {}

  /** An open dialog outranks whatever else is going on. */
  stateOf(sessionId: string, otherwise: SessionState): SessionState {
    const kinds = this.needs.waits
      .of(sessionId)
      .filter((wait) => !followsFinishedTurn(wait))
      .map((wait) => wait.kind);
    if (kinds.includes("approval")) return "needs-permission";
    return kinds.includes("questions") || (kinds.includes("turn") && otherwise === "idle") ? "asking" : otherwise;
  }

  /** Returns the wait's id if the hook has reason to stay. */
  openWait(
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
  closeWaits({ session, at, heardAt }: Heard, isOver: (wait: Wait) => boolean, why: string): boolean {
    const { waits, clock } = this.needs;
    const over = waits
      .of(session.id)
      .filter((wait) => (wait.openedAt <= at || wait.openedAt > (heardAt ?? clock.now())) && isOver(wait));
    for (const wait of over) waits.close(wait, why);
    return over.length > 0;
  }

  /** A later event has been heard already. One from the future means only that the clock was set back. */
  isLate({ session, at, heardAt }: Heard): boolean {
    return at < session.eventAt && session.eventAt <= (heardAt ?? this.needs.clock.now());
  }

  setState(heard: Heard, state: SessionState, more: SessionChange = {}): void {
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
