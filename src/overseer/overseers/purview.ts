import { type Agent, type Agents, GLOBAL_OVERSEER } from "../agents/agents";
import { settingsInForce } from "../agents/settings";
import { chooseWatcher, type Watchers } from "../agents/watchers";
import type { Card } from "../inbox/card";
import type { InterruptBudget } from "../inbox/interrupts";
import { graveSubjectOf, isNeverHeld } from "../inbox/never-held";
import { blocksAgent } from "../inbox/urgency";
import type { MayStartTurn } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Trust, Windows } from "../windows/windows";
import { AWAY, OVERSEER_IS_OFF } from "./route";

type Origin = Partial<Pick<Card, "sessionId" | "project">>;

interface Needs {
  settings: Settings;
  sessions: Sessions;
  agents: Agents;
  watchers: Watchers;
  windows: Windows;
  mayStartTurn: MayStartTurn;
  trust(): Trust;
}

/** Which cards are an overseer's concern, and whether it is there to deal with them. */
export class Purview {
  constructor(private readonly needs: Needs) {}

  /** Why it cannot take a turn now, or undefined when it can. */
  whyAway(overseer: Agent): string | undefined {
    const { agents, mayStartTurn, trust } = this.needs;
    const session = agents.findSession(overseer);
    if (!overseer.switchedOn || !session) return OVERSEER_IS_OFF;
    // An `ended` session is between two runs, as after a reload, and the next is about to start.
    return mayStartTurn(session).whyNot ?? AWAY[trust() === "untrusted" ? "failed" : session.state];
  }

  /** A card with no session belongs to its project's overseer, or else to the global one. */
  watcherOf({ sessionId, project = null }: Origin, agents = this.needs.agents.all()): Agent | undefined {
    const { sessions, watchers } = this.needs;
    if (watchers.isLeftOut(project)) return undefined;
    const session = sessions.find(sessionId);
    if (session) return watchers.watcherFor(session, agents);
    // Nothing says any longer whether a forgotten session was ignored.
    return sessionId ? undefined : chooseWatcher({ assignedTo: null, startedBy: null, project }, agents);
  }

  mayHold(overseer: Agent, origin: Origin): boolean {
    const session = this.needs.sessions.find(origin.sessionId);
    const isInView = session?.origin === "terminal" && this.needs.windows.isLookedAt(session.terminal);
    return this.watcherOf(origin)?.id === overseer.id && session?.mark !== "mine" && !isInView;
  }

  /** An overseer pays for the cards of its rounds, and for each alert on its watch that is not among the never-held. */
  budgetFor(card: Card): InterruptBudget | undefined {
    const { agents, settings } = this.needs;
    if (blocksAgent(card) || graveSubjectOf(card)) return undefined;
    const isGlobals = card.topic === "round" || card.screenedAt !== null;
    const overseer = isGlobals ? agents.get(GLOBAL_OVERSEER) : isNeverHeld(card) ? undefined : this.watcherOf(card);
    // One that is broken must not be the reason why an alert goes unnoticed.
    if (!overseer || this.whyAway(overseer)) return undefined;
    const perDay = settingsInForce(overseer, settings.read()).interruptBudget;
    return { agentId: overseer.id, name: overseer.name, perDay };
  }
}
