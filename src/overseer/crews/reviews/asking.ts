import type { Agent, Agents } from "../../agents/agents";
import { settingsInForce } from "../../agents/settings";
import { type Clock, HOUR_MS, MINUTE_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { digest, newId } from "../../base/ids";
import { type DueAt, earliest } from "../../base/reconcile";
import type { Settings } from "../../settings/settings";
import type { Workers } from "../../workers/workers";
import type { Crew } from "../crew";
import type { Crews } from "../crews";
import type { CrewLog } from "../log";
import type { CrewTasks } from "../tasks";
import { lensAfter, type Reviewed } from "./lenses";
import type { ReviewRecords, Round } from "./records";

export const MOST_ASKED_AN_HOUR = 3;

interface Needs {
  clock: Clock;
  settings: Settings;
  agents: Agents;
  workers: Workers;
  crews: Crews;
  crewLog: CrewLog;
  crewTasks: CrewTasks;
  reviewRecords: ReviewRecords;
}

/** The three ways in which a round comes about: a call, an overseer's review check-in, and a mission's cadence. */
export class ReviewAsking {
  constructor(private readonly needs: Needs) {}

  /** Undefined for an agent that has no reviews. */
  reviewedAs(agent: Agent | undefined): Reviewed | undefined {
    if (agent?.kind === "overseer") return "overseer";
    return this.needs.crews.ledBy(agent?.id) ? "lead" : undefined;
  }

  /** A lens comes again until a round has run with it. */
  nextLens({ id }: Agent, reviewed: Reviewed): string {
    const [last] = this.needs.reviewRecords.where("agent_id = ? AND status = 'done' ORDER BY seq DESC LIMIT 1", [id]);
    return lensAfter(reviewed, last?.lens);
  }

  ask(agent: Agent, askedBy: "person" | "agent"): Round {
    const { clock, crews, reviewRecords } = this.needs;
    const refuse = (why: string) => new OverseerError("refused", why);
    const reviewed = this.reviewedAs(agent);
    if (!reviewed) throw refuse(`${agent.name} is neither a lead nor an overseer, so it has no reviews.`);
    if (crews.ledBy(agent.id)?.endedAt) throw refuse(`The mission of ${agent.name} is over.`);
    if (this.hasOneOpen(agent)) throw refuse(`A review of ${agent.name} is under way already.`);
    const isRecent = "agent_id = ? AND asked_by = 'agent' AND created_at > ? AND created_at <= ?";
    const recent = reviewRecords.where(isRecent, [agent.id, clock.now() - HOUR_MS, clock.now()]);
    if (askedBy === "agent" && recent.length >= MOST_ASKED_AN_HOUR)
      throw refuse(`You have asked for ${MOST_ASKED_AN_HOUR} reviews in an hour. Try again later.`);
    return this.open(agent, reviewed, askedBy);
  }

  /** Returns whether a round takes the place of this overseer's review check-in. */
  takeCheckIn(overseer: Agent): boolean {
    if (!this.needs.settings.read().automaticReviews) return false;
    if (!this.hasOneOpen(overseer)) this.open(overseer, "overseer", null);
    return true;
  }

  reconcile(): DueAt {
    const { clock, settings, agents, crews, reviewRecords } = this.needs;
    const fleet = settings.read();
    if (!fleet.automaticReviews) return undefined;
    const dues = crews.where("ended_at IS NULL").map((crew) => {
      const lead = agents.find(crew.id);
      const everyMs = lead ? settingsInForce(lead, fleet).reviewMinutes * MINUTE_MS : 0;
      const [last] = reviewRecords.of(crew.id, 1);
      if (!lead || everyMs === 0 || last?.endedAt === null) return undefined;
      const since = last?.endedAt ?? crew.createdAt;
      if (since <= clock.now() + MINUTE_MS && clock.now() < since + everyMs) return since + everyMs;
      if (last?.news !== this.newsOf(crew)) this.open(lead, "lead", null);
      return undefined;
    });
    return earliest(dues);
  }

  private hasOneOpen({ id }: Agent): boolean {
    return this.needs.reviewRecords.where("agent_id = ? AND ended_at IS NULL", [id]).length > 0;
  }

  private open(agent: Agent, reviewed: Reviewed, askedBy: Round["askedBy"]): Round {
    const { clock, crews, reviewRecords } = this.needs;
    const [crew, lens] = [crews.ledBy(agent.id), this.nextLens(agent, reviewed)];
    const draft = { id: newId("review"), agentId: agent.id, reviewed, lens, askedBy, createdAt: clock.now() };
    return reviewRecords.add({ ...draft, news: crew ? this.newsOf(crew) : null });
  }

  /** Neither a review nor the settling of its findings changes it, so a mission that stands still is reviewed once. */
  private newsOf(crew: Crew): string {
    const { agents, workers, crewLog, crewTasks } = this.needs;
    const lead = agents.find(crew.id);
    const facts = [
      [crew.stage, lead && agents.findSession(lead)?.promptedAt],
      crewLog.page(crew.id, 1)[0]?.seq,
      crewTasks.of(crew.id).filter(({ kind }) => kind !== "finding"),
      workers.where("parent = ? AND NOT is_read_only", [crew.id]).map(({ id, changedAt }) => [id, changedAt]),
    ];
    return digest(JSON.stringify(facts));
  }
}
