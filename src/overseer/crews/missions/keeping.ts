import { codeOf, messageOf } from "../../base/errors";
import { type Crew, isOver } from "../crew";
import { whyMissionWaits } from "../view";
import { settleBudget } from "./budget";
import { advance } from "./building";
import { endMission, openCardsOf, raiseFor } from "./cards";
import { failOpen, settleEscalations } from "./escalating";
import { getStuck, integrationOf } from "./integrating";
import { clearingOf, openingOf } from "./leading";
import { mergeOf, settleMerge } from "./merging";
import type { Job, MissionNeeds } from "./needs";
import { settlePlan } from "./planning";

/** The stage in which each card has a point. */
const STAGE_OF: Record<string, Crew["stage"]> = { "crew-merge": "ready", mission: "stuck", planning: "planning" };

/** Takes each mission one step on from what the store says, with one slow job at a time for each. */
export class Missions {
  private readonly jobs = new Map<string, { basis: string; stop: AbortController; ended: Promise<void> }>();
  private isStopped = false;

  constructor(private readonly needs: MissionNeeds & { onFree(): void }) {}

  reconcile(): undefined {
    const { store, log, crews } = this.needs;
    for (const { id } of crews.where("cleared_at IS NULL")) {
      try {
        const next = store.transaction(() => this.settle(id));
        const running = this.jobs.get(id);
        if (running && running.basis !== this.basisOf(id)) running.stop.abort();
        if (next && !running && !this.isStopped) this.start(id, next);
      } catch (error) {
        if (codeOf(error) === "storage") throw error;
        // One crew's trouble must not hold up the next.
        log("error", `The mission of ${id} waits: ${messageOf(error)}`);
      }
    }
  }

  async stopAll(): Promise<void> {
    this.isStopped = true;
    for (const { stop } of this.jobs.values()) stop.abort();
    await Promise.all([...this.jobs.values()].map(({ ended }) => ended));
  }

  /** Makes every quick change that is due, and returns the slow one that comes next. */
  private settle(id: string): Job | undefined {
    const { needs } = this;
    const { cards, agents, runs, crews, domains } = needs;
    const step = <Result>(act: (needs: MissionNeeds, crew: Crew) => Result) => {
      const crew = crews.ledBy(id);
      return crew && !isOver(crew) ? act(needs, crew) : undefined;
    };
    if (!agents.find(id)) step((_, crew) => endMission(needs, crew, "cancelled", "Its lead was deleted."));
    step(settlePlan);
    step(settleEscalations);
    const areVerified = (crew: Crew) => domains.of(crew).every((domain) => domains.stateOf(domain) === "verified");
    const wasVerified = domains.of({ id }).every(({ evidence }) => evidence !== null);
    const building = step((_, crew) => domains.of(crew).flatMap((domain) => advance(needs, crew, domain) ?? []));
    step((_, crew) => {
      // It was stuck with every part verified, and somebody has set a worker going again.
      const isReworked = crew.stage === "stuck" && wasVerified && !areVerified(crew);
      const isVerified = areVerified(crew);
      if (crew.stage === "working" && isVerified) crews.moveTo(crew, "integrating");
      if (isReworked || ((crew.stage === "integrating" || crew.stage === "ready") && !isVerified))
        crews.moveTo(crew, "working");
    });
    step(settleMerge);
    step((_, crew) => {
      const isOwed = needs.deliveries.queued(agents.ensureSession(agents.get(id)).id).length > 0;
      settleBudget(needs, crew, crew.stage === "working" || isOwed);
    });
    step(failOpen);
    const crew = crews.ledBy(id);
    if (!crew) return undefined;
    for (const card of openCardsOf(needs, crew)) {
      const stage = STAGE_OF[card.topic] ?? STAGE_OF[card.key?.split(" ")[1] ?? ""];
      const isOutdated = stage === "planning" && crew.proposal !== null;
      if (stage && (stage !== crew.stage || isOutdated)) cards.withdraw(card, "The mission has moved on.");
    }
    if (isOver(crew))
      return runs.has(needs.sessions.findByKey("managed", id)?.id ?? "") ? undefined : clearingOf(needs, crew);
    if (crew.stage === "merging") return mergeOf(needs, crew);
    if (whyMissionWaits(needs, crew)) return undefined;
    if (crew.stage === "starting") return openingOf(needs, crew);
    return crew.stage === "integrating"
      ? integrationOf(needs, crew)
      : crew.stage === "working"
        ? building?.[0]
        : undefined;
  }

  /** What a job was begun on. Once that changes, its result is not wanted. */
  private basisOf(id: string): string {
    const { crews, domains } = this.needs;
    const crew = crews.ledBy(id);
    if (!crew || crew.stage === "merging" || isOver(crew)) return crew?.stage ?? "";
    const parts = domains.of(crew).map((each) => [each.id, crew.stage === "integrating" && domains.stateOf(each)]);
    return JSON.stringify([crew.stage, crew.plan?.suite, crew.plan?.setUp, parts, whyMissionWaits(this.needs, crew)]);
  }

  private start(id: string, job: Job): void {
    const { store, log, onFree } = this.needs;
    const [stop, basis] = [new AbortController(), this.basisOf(id)];
    const ifWanted = (change: () => void) =>
      void (!stop.signal.aborted && basis === this.basisOf(id) && store.transaction(change));
    const ended = store
      .durable()
      .then(() => job(stop.signal))
      .then(ifWanted)
      .catch((error: unknown) => {
        if (codeOf(error) === "storage") throw error;
        ifWanted(() => this.fail(id, messageOf(error)));
      })
      .finally(() => this.jobs.delete(id))
      // After trouble the keeper is not woken, or a failing disk would have it try as fast as it could.
      .then(onFree, (error: unknown) => log("error", `The mission of ${id} waits: ${messageOf(error)}`));
    this.jobs.set(id, { basis, stop, ended });
  }

  private fail(id: string, why: string): void {
    const { needs } = this;
    const { clock, crews, crewLog } = needs;
    const crew = crews.ledBy(id);
    if (!crew) return;
    if (isOver(crew)) {
      crewLog.add(id, `Its worktrees could not be removed. ${why}`);
      crews.update(crew, { clearedAt: clock.now() });
    } else if (crew.stage === "merging") crews.moveTo(crew, "ready", { trouble: `Nothing was merged. ${why}` });
    else if (crew.stage === "starting") {
      endMission(needs, crew, "cancelled", `It could not start. ${why}`);
      raiseFor(needs, crew, "crew-trouble", "starting", { title: `${crews.nameOf(crew)} could not start`, body: why });
    } else getStuck(needs, crew, why);
  }
}
