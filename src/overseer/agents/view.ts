import { z } from "zod";
import { earliest } from "../base/reconcile";
import { dueAtOf, type Wakes } from "../schedules/wakes";
import { isInTurn, type Session, sessionState, sessionVerdict } from "../sessions/session";
import { STALLED_AFTER_MINUTES } from "../sessions/silence";
import type { FleetSettings, Settings } from "../settings/settings";
import { type Pause, pauseText } from "../spend/caps";
import type { Spending } from "../spend/spending";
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
  /** What kind of `off`, `paused` or `idle` it is, where that is not the plain kind. */
  condition: z.enum(["archived", "all-paused", "untrusted", "over-budget", "tripped", "asleep"]).nullable(),
  /** Its next wake or check-in, while it is asleep. A message, a question or a watch wakes it sooner. */
  asleepUntil: z.number().nullable(),
  /** What is wrong, and what to do about it. */
  detail: z.string().nullable(),
  /** Its own one line on what it is doing. */
  status: z.string().nullable(),
  /** When it tries again, after a failure. */
  retryAt: z.number().nullable(),
  /** Whether a turn is running, which `agents.cancel` would stop. */
  isInTurn: z.boolean(),
  today: usageTotal,
  /** The known cost that counts against its shared ceiling today. */
  sharedTodayUsd: z.number(),
  /** The backend and model in force. */
  backend: z.string(),
  model: z.string().nullable(),
  /** What the person set for this agent alone. */
  settings: agentSettings,
  /** The same over the fleet's defaults. */
  inForce: agentSettings,
  sessionId: z.string().nullable(),
  unread: z.boolean(),
  verdict: sessionVerdict.nullable(),
  verdictDetail: z.string().nullable(),
});
export type AgentView = z.infer<typeof agentView>;

interface Facts {
  agent: Agent;
  session: Session | undefined;
  fleet: FleetSettings;
  trust: Trust;
  today: UsageTotal;
  sharedTodayUsd: number;
  pause: Pause | undefined;
}

export interface ViewNeeds {
  agents: Agents;
  settings: Settings;
  usage: Usage;
  spending: Spending;
  wakes: Wakes;
  trust(): Trust;
}

export function viewAgent(needs: ViewNeeds, idOrName: string): AgentView {
  const { agents, settings, usage, spending, wakes, trust } = needs;
  const agent = agents.get(idOrName);
  const session = agents.findSession(agent);
  const pause = session && spending.pauseOf(session);
  const used = { today: usage.today(agent.id), sharedTodayUsd: usage.amountsToday("overseer_id", agent.id).dollars };
  const view = viewOf({ agent, session, fleet: settings.read(), trust: trust(), pause, ...used });
  const asleepUntil = view.condition === "asleep" ? earliest(wakes.of(agent.id).map(dueAtOf)) : undefined;
  return { ...view, asleepUntil: asleepUntil ?? null };
}

function viewOf(facts: Facts): Omit<AgentView, "asleepUntil"> {
  const { agent, session, fleet, today, sharedTodayUsd } = facts;
  const { state, detail, condition = null } = stateOf(facts);
  const retryAt = state === session?.state ? session.retryAt : null;
  const inForce = settingsInForce(agent, fleet);
  return {
    ...agent,
    state,
    condition,
    detail,
    retryAt,
    isInTurn: state === session?.state && isInTurn(session),
    today,
    sharedTodayUsd,
    backend: inForce.backend,
    model: inForce.model,
    inForce,
    sessionId: session?.id ?? null,
    status: session?.status ?? null,
    unread: session?.unread ?? false,
    verdict: session?.verdict ?? null,
    verdictDetail: session?.verdictDetail ?? null,
  };
}

type Standing = Pick<AgentView, "state" | "detail"> & Partial<Pick<AgentView, "condition">>;

function stateOf({ agent, session, fleet, trust, pause }: Facts): Standing {
  if (session?.archivedWhile) {
    return { state: "off", condition: "archived", detail: "It is archived, and nothing of it was deleted." };
  }
  if (!agent.switchedOn || !session) return { state: "off", detail: null };
  if (fleet.paused) return { state: "paused", condition: "all-paused", detail: "Everything is paused." };
  if (trust === "untrusted" || (trust === "unknown" && (session.state === "ended" || session.isAsleep))) {
    return {
      state: "paused",
      condition: "untrusted",
      detail: "It starts when a window with a trusted workspace is open.",
    };
  }
  if (pause && !isInTurn(session)) {
    const condition = pause.cause === "breaker" ? "tripped" : "over-budget";
    return { state: "paused", condition, detail: pauseText(pause) };
  }
  if (session.isAsleep && session.state === "idle") return { state: "idle", condition: "asleep", detail: null };
  if (session.state === "ended") return { state: "starting", detail: null };
  const { state, detail, retryAt } = session;
  if (retryAt !== null) return { state, detail };
  return {
    state,
    detail: state === "stalled" ? `It has been silent for over ${STALLED_AFTER_MINUTES} minutes.` : null,
  };
}
