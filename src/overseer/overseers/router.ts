import { type Agents, GLOBAL_OVERSEER } from "../agents/agents";
import { type Clock, HOUR_MS, MINUTE_MS } from "../base/clock";
import type { NewCard } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Question } from "../sessions/questions";
import type { MayStartTurn, Session } from "../sessions/session";
import type { Settings } from "../settings/settings";
import type { Trust } from "../windows/windows";
import { type RouteFacts, whyForPerson } from "./route";

/** How long a question may wait to reach its watcher. */
export const HAND_OFF_LIMIT_MS = 2 * MINUTE_MS;

interface Needs {
  clock: Clock;
  settings: Settings;
  cards: Cards;
  agents: Agents;
  mayStartTurn: MayStartTurn;
  trust(): Trust;
}

/** Gathers the facts that decide who gets a question. */
export class Router {
  constructor(private readonly needs: Needs) {}

  routeFor(session: Session, question: Question): Pick<NewCard, "hold" | "reason"> {
    const reason = this.whyForPerson(session, question, question.takesReply);
    return reason ? { reason } : { hold: { holder: GLOBAL_OVERSEER, forMs: HAND_OFF_LIMIT_MS } };
  }

  whyForPerson(session: Session, question: RouteFacts["question"], takesReply: boolean): string | undefined {
    const { clock, settings, cards, agents, mayStartTurn } = this.needs;
    const watcher = agents.findSession(agents.get(GLOBAL_OVERSEER));
    // After the clock was set back, no new reply would seem to follow the last prompt.
    const promptedAt = session.promptedAt > clock.now() + MINUTE_MS ? 0 : session.promptedAt;
    // A client has no prompts that we can see, so an hour also ends the run of replies.
    const since = Math.max(promptedAt, session.origin === "client" ? clock.now() - HOUR_MS : 0);
    const byOverseer = "session_id = ? AND status = 'answered' AND answered_by <> 'person' AND updated_at >= ?";
    return whyForPerson({
      question,
      takesReply,
      paused: settings.read().paused,
      watcher: this.watcherState(),
      whyNoTurn: watcher && mayStartTurn(watcher).whyNot,
      askedByOverseer: session.agent === GLOBAL_OVERSEER,
      repliesInARow: cards.count(byOverseer, [session.id, since]),
    });
  }

  private watcherState(): RouteFacts["watcher"] {
    const { agents, trust } = this.needs;
    const overseer = agents.get(GLOBAL_OVERSEER);
    const session = agents.findSession(overseer);
    if (!overseer.switchedOn || !session) return "off";
    if (trust() === "untrusted") return "ended";
    // Between two runs, as after a reload, the next one is about to start.
    return session.state === "ended" ? "starting" : session.state;
  }
}
