import { basename } from "node:path";
import type { Cards } from "../inbox/cards";
import type { Access, MemoryAccess } from "../memory/access";
import type { MemoryItems } from "../memory/items";
import { agentOwner, isProjects, keyOf, type Owner, projectOwner } from "../memory/owner";
import type { Deliveries } from "../sessions/deliveries";
import { isWorker, type Session } from "../sessions/session";
import type { Settings } from "../settings/settings";
import type { Agent, Agents } from "./agents";
import type { Watchers } from "./watchers";

interface Needs {
  settings: Settings;
  cards: Cards;
  deliveries: Deliveries;
  agents: Agents;
  watchers: Watchers;
  memoryItems: MemoryItems;
  folderOf(agentId: string): string;
  /** A worker that may be another vendor's, and gets only what was scrubbed for it. */
  isOutsider(session: Session): boolean;
  isCopy(session: Session): boolean;
  /** The leads of the crews in which it is a member. */
  leadsOver(agentId: string): string[];
}

/** A standing agent leads its own memory. Every other agent is a member of its project's. */
export class AgentsMemoryAccess implements MemoryAccess {
  constructor(private readonly needs: Needs) {}

  of(session: Session): Access | undefined {
    const agent = session.agent === null ? undefined : this.needs.agents.find(session.agent);
    if (isWorker(session)) return this.needs.isOutsider(session) ? undefined : this.ofWorker(session);
    if (!agent) return session.project && session.agent === null ? this.ofProject(session.project) : undefined;
    const own = agentOwner(agent.id);
    if (!this.isOn(own)) return undefined;
    const { cards, deliveries, memoryItems, watchers } = this.needs;
    const owners = (projects: (string | null | undefined)[]) =>
      projects.flatMap((each) =>
        each && !(agent.kind === "overseer" && watchers.isLeftOut(each)) ? projectOwner(each) : [],
      );
    const askedIn = deliveries.sent(session.id).map(({ cardId }) => cards.find(cardId ?? "")?.project);
    const watched = agent.scope === "global" ? memoryItems.projects() : this.watchedProjects(agent);
    const alsoGiven = [...owners([agent.project, ...askedIn]), ...this.crewsOf(agent.id)];
    return { own, part: "lead", alsoGiven, alsoSearched: [...new Set([...alsoGiven, ...owners(watched)])] };
  }

  ofProject(project: string): Access | undefined {
    const own = projectOwner(project);
    return this.isOn(own) ? { own, part: "member", alsoGiven: [], alsoSearched: [] } : undefined;
  }

  /** The fleet's switch is over every agent's own. */
  isOn(owner: Owner): boolean {
    return this.needs.settings.read().memory && this.agentOf(owner)?.settings.memory !== false;
  }

  nameOf(owner: Owner): string {
    return isProjects(owner) ? `the project ${basename(keyOf(owner))}` : (this.agentOf(owner)?.name ?? keyOf(owner));
  }

  ofAgent(idOrName: string): Owner {
    return agentOwner(this.needs.agents.get(idOrName).id);
  }

  folderOf(owner: Owner): string | undefined {
    return this.agentOf(owner) && this.needs.folderOf(keyOf(owner));
  }

  leadOf(owner: Owner): Session | undefined {
    const agent = this.agentOf(owner);
    return agent && this.needs.agents.findSession(agent);
  }

  /** It reads its parent's memory and its project's, and ends with what it learned. */
  private ofWorker(session: Session): Access | undefined {
    const { startedBy, project } = session;
    const own = agentOwner(startedBy ?? "");
    const crews = this.needs.isCopy(session) ? this.crewsOf(startedBy ?? "") : [];
    const others = [...(project ? [projectOwner(project)] : []), ...crews];
    return this.isOn(own) ? { own, part: "reader", alsoGiven: others, alsoSearched: others } : undefined;
  }

  private crewsOf(agentId: string): Owner[] {
    return this.needs
      .leadsOver(agentId)
      .map(agentOwner)
      .filter((each) => this.isOn(each));
  }

  private watchedProjects(agent: Agent) {
    return agent.kind === "overseer" ? this.needs.watchers.sessionsOf(agent).map(({ project }) => project) : [];
  }

  private agentOf(owner: Owner): Agent | undefined {
    return owner.startsWith("agent:") ? this.needs.agents.find(keyOf(owner)) : undefined;
  }
}
