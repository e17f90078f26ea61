import { reconcileProjectOverseers } from "../agents/project-overseers";
import { Granting } from "../api/granting";
import { UNKNOWN_AGENT } from "../api/identities";
import type { ReportKeepingDispatcher } from "../api/report-keeping-dispatcher";
import { drainSpool } from "../api/spool";
import { DAY_MS, HOUR_MS } from "../base/clock";
import type { Reconcile } from "../base/reconcile";
import { card } from "../inbox/card";
import { reconcilePractice } from "../inbox/practice";
import { BREAKER_HISTORY_MS } from "../spend/usage";
import { reconcileDoNotDisturb } from "../windows/do-not-disturb";
import type { Features } from "./features";

// What stays in the database, which has to be saved whole.
const KEPT_ROWS = { ledger: 2000, cards: 500, messages: 500, usage: 2000 };
// Named one by one, so that the index skips the open cards.
const CLOSED = card.shape.status.options.flatMap((status) => (status === "open" ? [] : `'${status}'`)).join();

/** The keeper's steps, in the order in which one's result is of use to the next. */
export function keeperSteps(features: Features, dispatcher: ReportKeepingDispatcher): Record<string, Reconcile> {
  const { home, log, clock } = features;
  const neverAbandoned = new AbortController().signal;
  const granting = new Granting(features, dispatcher);
  let prunedAt = 0;
  return {
    keptReports: () => dispatcher.saveKeptReports(),
    async spool() {
      await drainSpool(home, log, (requestKey, input) =>
        dispatcher.call({
          name: "terminals.report",
          input,
          requestKey,
          identity: UNKNOWN_AGENT,
          abandoned: neverAbandoned,
        }),
      );
      return undefined;
    },
    downtime: () => features.downtime.reconcile(),
    lifetimes: () => features.lifetimes.reconcile(),
    placing: () => features.placing.reconcile(),
    deferrals: () => features.deferrals.reconcile(),
    approvals: () => granting.reconcile(),
    projectOverseers: () => reconcileProjectOverseers(features),
    assignments: () => features.assignments.reconcile(),
    questions: () => features.questions.reconcile(),
    screens: () => features.screens.reconcile(),
    pasting: () => features.pasting.reconcile(),
    guessing: () => features.guessing.reconcile(),
    unreportedDialogs: () => features.unreportedDialogs.reconcile(),
    statusFiles: () => features.statusFiles.reconcile(),
    crossChecking: () => features.crossChecking.reconcile(),
    stalls: () => features.stalls.reconcile(),
    listening: () => features.listening.reconcile(),
    typing: () => features.typing.reconcile(),
    permissions: () => features.permissionRequests.reconcile(),
    verdicts: features.reconcileVerdicts,
    collisions: () => features.collisions.reconcile(),
    screening: () => features.screening.reconcile(),
    handOffs: () => features.handOffs.reconcile(),
    holds: () => features.holds.reconcile(),
    checkIns: () => features.checkIns.reconcile(),
    reviews: features.reconcileReviews,
    copies: () => features.oneOffs.reconcile(),
    folders: () => features.folders.reconcile(),
    watches: () => features.watchKeeping.reconcile(),
    ownWakes: () => features.ownWakes.reconcile(),
    wakes: () => features.wakes.reconcile(),
    crewTasks: () => features.crewTasks.reconcile(),
    scribes: () => features.scribes.reconcile(),
    memory: features.reconcileMemory,
    editorModels: () => features.editorModels.reconcile(),
    spending: () => features.spendPauses.reconcile(),
    workers: () => features.workerKeeping.reconcile(),
    servers: () => features.servers.reconcile(),
    worktrees: () => features.worktreeKeeping.reconcile(),
    results: () => features.results.reconcile(),
    missions: () => features.missions.reconcile(),
    agents: () => features.keeping.reconcile(),
    practice: () => reconcilePractice(features.cards),
    doNotDisturb: () => reconcileDoNotDisturb(features),
    pager: () => features.pager.reconcile(),
    async archives() {
      await features.ledgerArchive.moveOld({ keep: KEPT_ROWS.ledger });
      await features.messageArchive.moveOld({ keep: KEPT_ROWS.messages });
      // Today's figures, the breaker's history and a mission's cost are summed from the database.
      // In whole hours, since each new text is a new statement to compile.
      const isOld = `at < ${Math.floor(clock.now() / HOUR_MS) * HOUR_MS - BREAKER_HISTORY_MS - DAY_MS}
        AND coalesce(agent_id, '') NOT IN (SELECT id FROM crews WHERE ended_at IS NULL)`;
      await features.usageArchive.moveOld({ keep: KEPT_ROWS.usage, where: isOld });
      const isSettled = `status IN (${CLOSED}) AND (status <> 'answered' OR acted_on = 1)
        AND id NOT IN (SELECT card_id FROM deliveries WHERE status IN ('queued', 'sent') AND card_id IS NOT NULL)`;
      await features.cardArchive.moveOld({ keep: KEPT_ROWS.cards, where: isSettled });
      return undefined;
    },
    pruning() {
      if (Math.abs(clock.now() - prunedAt) < HOUR_MS) return undefined;
      prunedAt = clock.now();
      dispatcher.forgetOldRequests();
      features.deliveries.forgetOld();
      features.workers.forgetOld();
      features.worktrees.forgetRemoved();
      features.transcripts.prune();
      return undefined;
    },
  };
}
