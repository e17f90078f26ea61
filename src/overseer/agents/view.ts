import { z } from "zod";
import { type Session, sessionState } from "../sessions/session";
import type { FleetSettings } from "../settings/settings";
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
  /** The backend and model in force. */
  backend: z.string(),
  model: z.string().nullable(),
  /** What the person set for this agent alone. */
  settings: agentSettings,
  sessionId: z.string().nullable(),
  unread: z.boolean(),
});
type AgentView = z.infer<typeof agentView>;

interface Facts {
  agent: Agent;
  session: Session | undefined;
  fleet: FleetSettings;
  trust: Trust;
}

export function viewOf(facts: Facts): AgentView {
  const { agent, session, fleet } = facts;
  return {
    ...agent,
    ...stateOf(facts),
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
  return { state: session.state, detail: session.retryAt === null ? null : session.detail };
}
