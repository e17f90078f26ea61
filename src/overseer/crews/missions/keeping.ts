import { codeOf, messageOf } from "../../base/errors";
import { isOver } from "../crew";
import { whyMissionWaits } from "../view";
import { endMission, raiseFor } from "./cards";
import { getStuck } from "./integrating";
import type { Job, MissionNeeds } from "./needs";
import { settle } from "./settling";

/** Takes each mission one step on from what the store says, with one slow job at a time for each. */
export class Missions {
  private readonly jobs = new Map<string, { basis: string; stop: AbortController; ended: Promise<void> }>();
  private isStopped = false;

  constructor(private readonly needs: MissionNeeds & { onFree(): void }) {}

  reconcile(): undefined {
    const { store, log, crews } = this.needs;
    for (const { id } of crews.where("cleared_at IS NULL")) {
      try {
        const next = store.transaction(() => settle(this.needs, id));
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
