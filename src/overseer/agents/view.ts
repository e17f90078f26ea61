import { z } from "zod";
import { isInTurn, type Session, sessionState } from "../sessions/session";
import { STALLED_AFTER_MINUTES } from "../sessions/silence";
import type { FleetSettings } from "../settings/settings";
import { type UsageTotal, usageTotal } from "../spend/usage";
import type { Trust } from "../windows/windows";
import { type Agent, agentSettings } from "./agents";
import { modelOf } from "./keeping";

/** An agent as callers see it. */
export const agentView = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(["overseer"]),
  switchedOn: z.boolean(),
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

export function viewOf(facts: Facts): AgentView {
  const { agent, session, fleet, today } = facts;
  const { state, detail } = stateOf(facts);
  const retryAt = state === session?.state ? session.retryAt : null;
  return {
    ...agent,
    state,
    detail,
    retryAt,
    isInTurn: state === session?.state && isInTurn(session),
    today,
    backend: agent.backend ?? fleet.backend,
    model: modelOf(agent, fleet),
    settings: agent,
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
