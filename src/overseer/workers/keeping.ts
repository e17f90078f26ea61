import type { Agents } from "../agents/agents";
import { type Clock, SECOND_MS } from "../base/clock";
import { codeOf, messageOf } from "../base/errors";
import { LIMITS } from "../base/limits";
import { type DueAt, earliest } from "../base/reconcile";
import { oneLine } from "../base/text";
import type { Deliveries } from "../sessions/deliveries";
import type { Failures } from "../sessions/failures";
import type { RunSpec } from "../sessions/run";
import type { Runs } from "../sessions/runs";
import { isInTurn, type MayStartTurn } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { SharedLimits } from "../sessions/shared-limits";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import type { Trust } from "../windows/windows";
import { endingOf, type WorkerFacts } from "./ending";
import reminder from "./prompts/reminder.md";
import { IS_ACTIVE, type Worker } from "./worker";
import type { Workers } from "./workers";
import { WorkingTime } from "./working-time";

// A backend says what a turn used only as the turn ends.
const LAST_WORDS_MS = 30 * SECOND_MS;

const ORPHANED = "Its agent was deleted or archived.";

function hasParent(agents: Agents, worker: Worker): boolean {
  const parent = agents.find(worker.parent);
  return parent !== undefined && !agents.findSession(parent)?.archivedWhile;
}

interface Needs {
  store: Store;
  clock: Clock;
  settings: Settings;
  agents: Agents;
  sessions: Sessions;
  deliveries: Deliveries;
  failures: Failures;
  sharedLimits: SharedLimits;
  runs: Runs;
  workers: Workers;
  mayStartTurn: MayStartTurn;
  trust(): Trust;
  specOf(worker: Worker): RunSpec;
}

/** Keeps a run going for each worker, ends one that cannot go on, and leaves no process once it is over. */
export class WorkerKeeping {
  private readonly time: WorkingTime;

  constructor(private readonly needs: Needs) {
    this.time = new WorkingTime(needs);
  }

  reconcile(): DueAt {
    const { workers } = this.needs;
    for (const worker of workers.where(IS_ACTIVE))
      if (!hasParent(this.needs.agents, worker)) workers.end(worker, { state: "interrupted", result: ORPHANED });
    const dues = workers.where("is_cleared = 0 AND state = 'running'").map((worker) => this.keep(worker));
    const over = workers.where("is_cleared = 0 AND state <> 'running'");
    return earliest([...dues, ...over.map((worker) => this.clear(worker))]);
  }

  private keep(worker: Worker): DueAt {
    const { store, sessions, deliveries, failures, sharedLimits, runs, workers, trust, specOf } = this.needs;
    const { sessionId } = worker;
    sharedLimits.applyTo(sessions.get(sessionId));
    const facts = this.factsOf(worker);
    const ending = endingOf(facts);
    if (ending) return void workers.end(worker, ending);
    if (facts.whyHeld) return void runs.stop(sessionId);
    const session = sessions.get(sessionId);
    // The backend lost its conversation, and with it all that the worker was told.
    if (session.openingOwed) deliveries.oweAgain(sessionId);
    else if (facts.isSilent)
      store.transaction(() => {
        deliveries.enqueue({ sessionId, origin: "keeper", text: reminder.trim(), cardId: null });
        workers.update(worker, { wasReminded: true });
      });
    const mustWait = failures.mustWait(session);
    try {
      if (runs.has(sessionId) || (!mustWait && trust() === "trusted")) runs.keep(sessionId, specOf(worker));
    } catch (error) {
      if (codeOf(error) === "storage") throw error;
      // Its custom backend was removed.
      workers.end(worker, { state: "failed", result: messageOf(error) });
    }
    return earliest([mustWait ? session.retryAt : null, worker.isReadOnly ? null : failures.tellIfDue(session)]);
  }

  private factsOf(worker: Worker): WorkerFacts {
    const { sessions, deliveries, failures, runs, workers, mayStartTurn } = this.needs;
    const session = sessions.get(worker.sessionId);
    const { id, trouble, detail, state } = session;
    const isBusy = runs.isBusy(id);
    return {
      worker: { ...worker, workedMs: this.time.count(worker, isInTurn(session) && state !== "needs-permission") },
      // A running turn is stopped at a cap by itself, and says first what it used.
      whyHeld: this.whyStopped(worker) ?? (isBusy ? undefined : mayStartTurn(session).whyNot),
      whyNotSpend: isBusy ? undefined : workers.whyNotSpend(id),
      failure: trouble ? { kind: trouble, detail: detail ?? "", count: failures.count(id, trouble) } : undefined,
      isSilent: runs.has(id) && !isBusy && !session.openingOwed && deliveries.queued(id).length === 0,
    };
  }

  whyStopped({ parent }: Worker): string | undefined {
    const { settings, agents, trust } = this.needs;
    if (settings.read().paused) return "Everything was paused.";
    if (!agents.find(parent)?.switchedOn) return "Its agent was switched off.";
    return trust() === "untrusted" ? "No window has a trusted workspace." : undefined;
  }

  private clear(worker: Worker): DueAt {
    const { store, clock, sessions, deliveries, failures, runs, workers } = this.needs;
    const { sessionId, state, result, changedAt, endedAt } = worker;
    const leftMs = changedAt + LAST_WORDS_MS - clock.now();
    if (isInTurn(sessions.get(sessionId)) && !this.whyStopped(worker) && leftMs > 0 && leftMs <= LAST_WORDS_MS) {
      runs.windDown(sessionId, { atOnce: state !== "done" && state !== "auditing" });
      return clock.now() + leftMs;
    }
    if (runs.has(sessionId)) return void runs.stop(sessionId);
    store.transaction(() => {
      // One that may be told to carry on keeps what it was told, in case its conversation is lost.
      if (worker.folder === null) deliveries.forgetAll(sessionId);
      else for (const each of deliveries.queued(sessionId)) if (each.arrivedAt) deliveries.markDelivered(each);
      failures.clear(sessionId, "Its job is over.");
      const detail = state === "done" || result === null ? null : oneLine(result, LIMITS.title);
      if (endedAt !== null) sessions.update(sessionId, { state: "ended", detail, status: null });
      workers.update(worker, { isCleared: true });
    });
    return void this.time.forget(worker);
  }
}
