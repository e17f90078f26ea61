import type { Agent } from "../../agents/agents";
import { messageOf } from "../../base/errors";
import { type DueAt, earliest } from "../../base/reconcile";
import { KEEPER, type Ledger } from "../../ledger/ledger";
import type { Purview } from "../../overseers/purview";
import type { Store } from "../../store/store";
import { whyTypeIsRefused } from "../../workers/limits";
import type { Order, Workers } from "../../workers/workers";
import type { Outcomes } from "./outcomes";
import { nextStep, POSTPONEMENT_MS } from "./postponing";
import type { Round } from "./records";
import { orderFor, type ReviewerNeeds } from "./reviewers";

interface Needs extends ReviewerNeeds {
  store: Store;
  ledger: Ledger;
  purview: Purview;
  workers: Workers;
  outcomes: Outcomes;
  /** Has the keeper make another pass. */
  onFree(): void;
}

/** Takes each round from waiting to its end. Choosing a reviewer can take seconds, for which the keeper does not wait. */
export class Reviews {
  private readonly prepared = new Map<string, { order?: Order; fault?: string }>();

  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { reviewRecords } = this.needs;
    for (const round of reviewRecords.where("status = 'running'")) this.follow(round);
    const waiting = reviewRecords.where("status = 'waiting' ORDER BY seq");
    for (const id of this.prepared.keys()) if (!waiting.some((round) => round.id === id)) this.prepared.delete(id);
    return earliest(waiting.map((round) => this.keep(round)));
  }

  private follow(round: Round): void {
    const { workers, outcomes } = this.needs;
    const worker = workers.find(round.worker ?? "");
    if (worker?.endedAt === null) return;
    const result = worker?.result ?? "Its reviewer is gone.";
    if (worker?.state === "done" || round.findings.length > 0) outcomes.finish(round, result);
    else
      outcomes.miss(round, "failed", result, {
        isNews: worker?.state !== "cancelled" && !this.wasStoppedByPerson(round),
      });
  }

  private wasStoppedByPerson({ agentId }: Round): boolean {
    return this.needs.settings.read().paused || !this.needs.agents.find(agentId)?.switchedOn;
  }

  private keep(round: Round): DueAt {
    const { store, clock, ledger, settings, agents, crews, purview, reviewRecords, outcomes } = this.needs;
    const agent = agents.find(round.agentId);
    const whyPointless =
      (!agent && "Its agent was deleted.") ||
      (crews.ledBy(round.agentId)?.endedAt && "Its mission is over.") ||
      (!round.askedBy && !settings.read().automaticReviews && "Automatic reviews were switched off.");
    if (!agent || whyPointless) return void outcomes.miss(round, "skipped", whyPointless || "", { isNews: false });
    const whyAway = purview.whyAway(agent)?.replace("The overseer", "It");
    if (whyAway) this.prepared.delete(round.id);
    if (this.prepared.has(round.id)) return void this.start(agent, round);
    const running = reviewRecords.where("status = 'running'").length + this.prepared.size;
    const isBusy = this.needs.loadPerCore() > (settings.read().busyLoad ?? Number.POSITIVE_INFINITY);
    const step = nextStep({ ...round, now: clock.now(), whyAway, running, isBusy });
    if (step.type === "wait") return step.until;
    if (step.type === "start") {
      reviewRecords.update(round, { reason: step.lateBecause ?? null });
      return void this.prepare(agent, round);
    }
    const { type, reason } = step;
    if (type === "hold" && reason === round.reason) return undefined;
    store.transaction(() => {
      const counted = type === "postpone" && { postponements: round.postponements + 1, postponedAt: clock.now() };
      reviewRecords.update(round, { reason, ...counted });
      ledger.record({ actor: KEEPER, action: "review.postponed", summary: `Postponed ${agent.name}'s review`, reason });
    });
    return type === "postpone" ? clock.now() + POSTPONEMENT_MS : undefined;
  }

  private prepare(agent: Agent, round: Round): void {
    const outcome = {};
    this.prepared.set(round.id, outcome);
    void orderFor(this.needs, agent, round)
      .then(
        (order) => Object.assign(outcome, { order }),
        (error: unknown) => Object.assign(outcome, { fault: messageOf(error) }),
      )
      .finally(this.needs.onFree);
  }

  private start(agent: Agent, round: Round): void {
    const { store, workers, reviewRecords, outcomes } = this.needs;
    const { order, fault } = this.prepared.get(round.id) ?? {};
    if (!order && !fault) return;
    this.prepared.delete(round.id);
    const refusal = fault ?? whyTypeIsRefused(this.needs, agent, "reviewer");
    if (!order || refusal) return void outcomes.miss(round, "skipped", refusal ?? "");
    const { backend, model } = order;
    store.transaction(() => {
      reviewRecords.update(round, { status: "running", worker: workers.add(agent, order), backend, model });
    });
  }
}
