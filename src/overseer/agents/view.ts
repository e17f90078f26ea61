import { z } from "zod";
import { isInTurn, type Session, sessionState } from "../sessions/session";
import { STALLED_AFTER_MINUTES } from "../sessions/silence";
import type { FleetSettings, Settings } from "../settings/settings";
import { type Usage, type UsageTotal, usageTotal } from "../spend/usage";
import type { Trust } from "../windows/windows";
import { type Agent, type Agents, agentKind, overseerScope } from "./agents";
import { agentSettings, settingsInForce } from "./settings";

/** An agent as callers see it. */
export const agentView = z.object({
  id: z.string(),
  name: z.string(),
  /** False while its name is the automatic title. */
  isNamed: z.boolean(),
  kind: agentKind,
  scope: overseerScope.nullable(),
  project: z.string().nullable(),
  switchedOn: z.boolean(),
  /** Tells one that was switched off from one that has never been on. */
  wasStarted: z.boolean(),
  state: z.enum(["off", "paused", ...sessionState.options]),
  /** What is wrong, and what to do about it. */
  detail: z.string().nullable(),
  /** When it tries again, after a failure. */
  retryAt: z.number().nullable(),
  /** Whether a turn is running, which `agents.cancel` would stop. */
  isInTurn: z.boolean(),
  today: usageTotal,
  /** The backend and model in force. */
  backend: z.string(),
  model: z.string().nullable(),
  /** What the person set for this agent alone. */
  settings: agentSettings,
  /** The same over the fleet's defaults. */
  inForce: agentSettings,
  sessionId: z.string().nullable(),
  unread: z.boolean(),
});
export type AgentView = z.infer<typeof agentView>;

interface Facts {
  agent: Agent;
  session: Session | undefined;
  fleet: FleetSettings;
  trust: Trust;
  today: UsageTotal;
}

export interface ViewNeeds {
  agents: Agents;
  settings: Settings;
  usage: Usage;
  trust(): Trust;
}

export function viewAgent({ agents, settings, usage, trust }: ViewNeeds, idOrName: string): AgentView {
  const agent = agents.get(idOrName);
  const session = agents.findSession(agent);
  return viewOf({ agent, session, fleet: settings.read(), trust: trust(), today: usage.today(session?.id ?? null) });
}

function viewOf(facts: Facts): AgentView {
  const { agent, session, fleet, today } = facts;
  const { state, detail } = stateOf(facts);
  const retryAt = state === session?.state ? session.retryAt : null;
  const inForce = settingsInForce(agent, fleet);
  return {
    ...agent,
    state,
    detail,
    retryAt,
    isInTurn: state === session?.state && isInTurn(session),
    today,
    backend: inForce.backend,
    model: inForce.model,
    inForce,
    sessionId: session?.id ?? null,
    unread: session?.unread ?? false,
  };
}

function stateOf({ agent, session, fleet, trust }: Facts): Pick<AgentView, "state" | "detail"> {
  if (!agent.switchedOn || !session) return { state: "off", detail: null };
  if (fleet.paused) return { state: "paused", detail: "Everything is paused." };
  if (trust === "untrusted" || (trust === "unknown" && session.state === "ended")) {
    return { state: "paused", detail: "It starts when a window with a trusted workspace is open." };
  }
  if (session.state === "ended") return { state: "starting", detail: null };
  const { state, detail, retryAt } = session;
  if (retryAt !== null) return { state, detail };
  return {
    state,
    detail: state === "stalled" ? `It has been silent for over ${STALLED_AFTER_MINUTES} minutes.` : null,
  };
}
