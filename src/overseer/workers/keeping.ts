import type { Agents } from "../agents/agents";
import { type Clock, SECOND_MS } from "../base/clock";
import { codeOf, messageOf } from "../base/errors";
import { type DueAt, earliest } from "../base/reconcile";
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
import type { Worker } from "./worker";
import type { Workers } from "./workers";
import { WorkingTime } from "./working-time";

// A backend says what a turn used only as the turn ends.
const LAST_WORDS_MS = 30 * SECOND_MS;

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
    const { agents, sessions, deliveries, failures, runs, workers, mayStartTurn } = this.needs;
    const session = sessions.get(worker.sessionId);
    const { id, trouble, detail, state } = session;
    const parent = agents.find(worker.parent);
    const isBusy = runs.isBusy(id);
    return {
      worker: { ...worker, workedMs: this.time.count(worker, isInTurn(session) && state !== "needs-permission") },
      hasParent: parent !== undefined && !agents.findSession(parent)?.archivedWhile,
      // A running turn is stopped at a cap by itself, and says first what it used.
      whyHeld: this.whyStopped(worker) ?? (isBusy ? undefined : mayStartTurn(session).whyNot),
      whyNotSpend: isBusy ? undefined : workers.whyNotSpend(id),
      failure: trouble ? { kind: trouble, detail: detail ?? "", count: failures.count(id, trouble) } : undefined,
      isSilent: runs.has(id) && !isBusy && !session.openingOwed && deliveries.queued(id).length === 0,
    };
  }

  private whyStopped({ parent }: Worker): string | undefined {
    const { settings, agents, trust } = this.needs;
    if (settings.read().paused) return "Everything was paused.";
    if (!agents.find(parent)?.switchedOn) return "Its agent was switched off.";
    return trust() === "untrusted" ? "No window has a trusted workspace." : undefined;
  }

  private clear(worker: Worker): DueAt {
    const { store, clock, sessions, deliveries, failures, runs, workers } = this.needs;
    const { sessionId, state, result, endedAt } = worker;
    const leftMs = (endedAt ?? 0) + LAST_WORDS_MS - clock.now();
    if (isInTurn(sessions.get(sessionId)) && !this.whyStopped(worker) && leftMs > 0 && leftMs <= LAST_WORDS_MS) {
      runs.windDown(sessionId, { atOnce: state !== "done" });
      return clock.now() + leftMs;
    }
    if (runs.has(sessionId)) return void runs.stop(sessionId);
    store.transaction(() => {
      deliveries.forgetAll(sessionId);
      failures.clear(sessionId, "Its job is over.");
      sessions.update(sessionId, { state: "ended", detail: state === "done" ? null : result });
      workers.update(worker, { isCleared: true });
    });
    return void this.time.forget(worker);
  }
}
