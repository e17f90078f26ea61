import { sep } from "node:path";
import type { Caller } from "../base/operation";
import { agentBehind, isWorker, type Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Agent, Agents } from "./agents";
import { settingsInForce } from "./settings";

type Watched = Pick<Session, "assignedTo" | "startedBy" | "project">;

/** The most specific overseer that is switched on. */
export function chooseWatcher({ assignedTo, startedBy, project }: Watched, agents: Agent[]): Agent | undefined {
  const on = agents.filter((agent) => agent.kind === "overseer" && agent.switchedOn);
  return (
    on.find((agent) => agent.id === assignedTo) ??
    on.find((agent) => agent.id === startedBy) ??
    on.find((agent) => agent.scope === "project" && agent.project === project) ??
    on.find((agent) => agent.scope === "global")
  );
}

/** Whether the session reports to this overseer, and is not merely within its scope. */
export const isPinnedTo = ({ assignedTo, startedBy }: Watched, { id }: Agent) => assignedTo === id || startedBy === id;

/** Who watches which session, and what no overseer may see. */
export class Watchers {
  constructor(private readonly needs: { agents: Agents; sessions: Sessions; settings: Settings }) {}

  /** Nobody watches an overseer, so no two can keep each other busy. A worker answers to its parent alone. */
  watcherFor(session: Session, agents = this.needs.agents.all()): Agent | undefined {
    const isOverseer = agents.some((agent) => agent.id === session.agent && agent.kind === "overseer");
    if (isWorker(session)) return undefined;
    if (isOverseer || session.mark === "ignore" || this.isLeftOut(session.project) || this.isPrivate(session.agent))
      return undefined;
    return chooseWatcher(session, agents);
  }

  /** The live sessions that an overseer watches: those pinned to it first, then the most recently active. */
  sessionsOf(overseer: Agent): Session[] {
    const agents = this.needs.agents.all();
    const order = "ORDER BY assigned_to IS ?1 OR started_by IS ?1 DESC, updated_at DESC, seq DESC";
    return this.needs.sessions
      .where(`state <> 'ended' ${order}`, [overseer.id])
      .filter((session) => this.watcherFor(session, agents)?.id === overseer.id);
  }

  /** Ask this of every card, ledger row or session (as `{ sessionId }`) before any of it reaches an overseer. */
  isKeptFromOverseers({ project, sessionId }: { project?: string | null; sessionId?: string | null }): boolean {
    const session = this.needs.sessions.find(sessionId);
    if (this.isPrivate(agentBehind(session))) return true;
    return session?.mark === "ignore" || this.isLeftOut(project) || this.isLeftOut(session?.project);
  }

  /** No other agent, nor any overseer, is told of a private agent. An overseer is never one. */
  isPrivate(agentId: string | null | undefined): boolean {
    const agent = agentId ? this.needs.agents.find(agentId) : undefined;
    return agent?.kind === "agent" && settingsInForce(agent, this.needs.settings.read()).visibility === "private";
  }

  /** The `id` counts when it is an agent's, since one that was never started has no session. */
  mayShow({ agent, role }: Caller, origin: Parameters<Watchers["isKeptFromOverseers"]>[0] & { id?: string }): boolean {
    if (role === "person") return true;
    const whose = agentBehind(this.needs.sessions.find(origin.sessionId)) ?? origin.id;
    if (whose !== agent && this.isPrivate(whose)) return false;
    const isOverseer = agent !== undefined && this.needs.agents.find(agent)?.kind !== "agent";
    return !isOverseer || !this.isKeptFromOverseers(origin);
  }

  /** A folder that is left out takes the projects inside it along. */
  isLeftOut(project: string | null | undefined): boolean {
    if (!project) return false;
    const covers = (folder: string) => `${project}${sep}`.startsWith(folder.endsWith(sep) ? folder : `${folder}${sep}`);
    return this.needs.settings.read().leftOutProjects.some(covers);
  }
}
