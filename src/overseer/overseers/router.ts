import type { Agent, Agents } from "../agents/agents";
import { isPinnedTo, type Watchers } from "../agents/watchers";
import { type Clock, HOUR_MS, MINUTE_MS } from "../base/clock";
import type { Cards } from "../inbox/cards";
import type { Question, Route } from "../sessions/questions";
import type { Session } from "../sessions/session";
import type { Settings } from "../settings/settings";
import type { Purview } from "./purview";
import { OVERSEER_IS_OFF, type RouteFacts, whyForPerson } from "./route";

interface Needs {
  clock: Clock;
  settings: Settings;
  cards: Cards;
  agents: Agents;
  watchers: Watchers;
  purview: Purview;
}

type Matter = Pick<RouteFacts, "question" | "takesReply">;

/** Gathers the facts that decide who gets a question or a finished turn. */
export class Router {
  constructor(private readonly needs: Needs) {}

  routeFor(session: Session, question: Question): Route {
    return this.route(session, { question, takesReply: question.takesReply });
  }

  /** Undefined when the turn is nobody's to be handed, and only leaves its session unread. */
  routeForFinishedTurn(session: Session): Route | undefined {
    const { settings, watchers } = this.needs;
    const { handOff, paused } = settings.read();
    const watcher = watchers.watcherFor(session);
    if (!handOff || paused || session.mark || !watcher || !isPinnedTo(session, watcher)) return undefined;
    return this.route(session, { question: null, takesReply: true });
  }

  /** Why this overseer may not have it, or no longer. */
  whyForPerson(session: Session, overseer: Agent | undefined, matter: Matter): string | undefined {
    const { clock, settings, cards, agents, watchers, purview } = this.needs;
    // After the clock was set back, no new reply would seem to follow the last prompt.
    const promptedAt = session.promptedAt > clock.now() + MINUTE_MS ? 0 : session.promptedAt;
    // A client has no prompts that we can see, so an hour also ends the run of replies.
    const since = Math.max(promptedAt, session.origin === "client" ? clock.now() - HOUR_MS : 0);
    const byOverseer = "session_id = ? AND status = 'answered' AND answered_by <> 'person' AND updated_at >= ?";
    return whyForPerson({
      ...matter,
      handOff: settings.read().handOff,
      mark: session.mark,
      isLeftOut: watchers.isLeftOut(session.project),
      whyAway: overseer ? purview.whyAway(overseer) : OVERSEER_IS_OFF,
      isWatcher: watchers.watcherFor(session)?.id === overseer?.id,
      askedByOverseer: session.agent !== null && agents.find(session.agent)?.kind === "overseer",
      repliesInARow: cards.count(byOverseer, [session.id, since]),
    });
  }

  private route(session: Session, matter: Matter): Route {
    const watcher = this.needs.watchers.watcherFor(session);
    const reason = this.whyForPerson(session, watcher, matter);
    return reason ? { reason } : { boundFor: watcher?.id };
  }
}
