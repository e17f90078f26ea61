import type { Agents } from "../agents/agents";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import type { Caller } from "../base/operation";
import { oneLine } from "../base/text";
import type { Deliveries } from "../sessions/deliveries";
import { insertRow, updateRow, withJson } from "../store/rows";
import type { SqlParams, Store } from "../store/store";
import { type Crew, crewRow, isOver } from "./crew";

interface Needs {
  store: Store;
  clock: Clock;
  agents: Agents;
  deliveries: Deliveries;
}

/** The record of each crew, and who belongs to it. */
export class Crews {
  constructor(private readonly needs: Needs) {}

  where(condition: string, params: SqlParams = []): Crew[] {
    return this.needs.store.all(crewRow, `SELECT * FROM crews WHERE ${condition}`, params);
  }

  /** Newest first. A crew goes when its lead is deleted. */
  all(): Crew[] {
    return this.where("id IN (SELECT id FROM agents WHERE NOT is_deleted) ORDER BY rowid DESC");
  }

  ledBy(agentId: string | null | undefined): Crew | undefined {
    return agentId ? this.where("id = ?", [agentId])[0] : undefined;
  }

  /** The unfinished ones in which this agent is a member. */
  joinedBy(agentId: string | undefined): Crew[] {
    return this.where("ended_at IS NULL AND ? IN (SELECT value FROM json_each(members))", [agentId ?? ""]);
  }

  hasPartIn(agentId: string | undefined): boolean {
    return this.ledBy(agentId) !== undefined || this.joinedBy(agentId).length > 0;
  }

  nameOf({ id }: Pick<Crew, "id">): string {
    return this.needs.agents.find(id)?.name ?? id;
  }

  /** The crew that a call is about. It needs no name when only one can be meant. */
  meant(name: string | undefined, { role, agent }: Caller): Crew {
    const led = this.ledBy(agent);
    const own = role === "person" ? this.all() : [...(led ? [led] : []), ...this.joinedBy(agent)];
    const unfinished = own.filter((crew) => !isOver(crew));
    const [only, rival] = unfinished.length > 0 ? unfinished : own;
    const wanted = name === undefined ? (led ?? (rival ? undefined : only)) : this.needs.agents.find(name);
    const found = own.find(({ id }) => id === wanted?.id);
    if (found) return found;
    if (!only)
      throw new OverseerError("not-found", role === "person" ? "crew: there is none yet." : "You are in no crew.");
    const known = oneLine(own.map((crew) => this.nameOf(crew)).join(", "), 300);
    throw new OverseerError(name === undefined ? "invalid" : "not-found", `crew: name one of ${known}.`);
  }

  add(draft: Pick<Crew, "id" | "goal" | "project" | "checkout" | "target" | "branch" | "overseer">): void {
    const members = JSON.stringify(draft.overseer ? [draft.overseer] : []);
    insertRow(this.needs.store, "crews", { ...draft, members, stage: "starting", createdAt: this.needs.clock.now() });
  }

  update({ id }: Pick<Crew, "id">, change: Partial<Omit<Crew, "id">>): void {
    updateRow(this.needs.store, "crews", id, withJson(change));
  }

  moveTo(crew: Crew, stage: Crew["stage"], change: Partial<Crew> = {}): void {
    const endedAt = isOver({ stage }) ? this.needs.clock.now() : null;
    this.update(crew, { stage, endedAt, trouble: null, isWithPerson: false, ...change });
  }

  /** As `meant`, for what only the lead and the person may do while the mission lasts. */
  commanded(name: string | undefined, caller: Caller): Crew {
    const crew = this.meant(name, caller);
    if (caller.role !== "person" && caller.agent !== crew.id)
      throw new OverseerError("forbidden", "Only the crew's lead may do this.");
    if (isOver(crew)) throw new OverseerError("refused", `${this.nameOf(crew)} is ${crew.stage}.`);
    return crew;
  }

  /** Wakes a lead or a member. Fence whatever in `text` is not our own. */
  tell(agentId: string, text: string): void {
    const { agents, deliveries } = this.needs;
    const agent = agents.find(agentId);
    if (agent) deliveries.enqueue({ sessionId: agents.ensureSession(agent).id, origin: "keeper", text, cardId: null });
  }
}
