import { type Clock, HOUR_MS, MINUTE_MS } from "../base/clock";
import { type DueAt, earliest } from "../base/reconcile";
import { KEEPER, type Ledger } from "../ledger/ledger";
import type { Background } from "../sessions/background";
import type { Deliveries } from "../sessions/deliveries";
import type { Runs } from "../sessions/runs";
import type { MayStartTurn, Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Turns } from "../sessions/turns";
import type { Store } from "../store/store";

const ASLEEP_AFTER_MS = 10 * MINUTE_MS;

interface Needs {
  store: Store;
  clock: Clock;
  ledger: Ledger;
  sessions: Sessions;
  deliveries: Deliveries;
  runs: Runs;
  background: Background;
  turns: Turns;
  mayStartTurn: MayStartTurn;
}

export interface RestRules {
  /** 0 for never. */
  restartHours: number;
  /** Only a process is worth giving up. A conversation that the host keeps would be lost for nothing. */
  hasProcess: boolean;
}

/** Between turns: gives up an old conversation for a fresh one, and the process of an agent that has nothing to do. */
export class Rest {
  constructor(private readonly needs: Needs) {}

  applyTo(sessionId: string, rules: RestRules): DueAt {
    const { runs, sessions } = this.needs;
    const refreshAt = runs.isBusy(sessionId) ? null : this.refreshIfOld(sessions.get(sessionId), rules.restartHours);
    this.wakeIfNeeded(sessions.get(sessionId));
    const maySleep = rules.hasProcess && runs.has(sessionId) && !runs.isBusy(sessionId);
    return earliest([refreshAt, maySleep ? this.sleepIfIdle(sessions.get(sessionId)) : null]);
  }

  private wakeIfNeeded(session: Session): void {
    const { id, isAsleep, trouble } = session;
    if (!isAsleep || (trouble === null && !this.hasWork(session))) return;
    this.needs.sessions.update(id, { isAsleep: false, ...(trouble === null && { state: "ended" }) });
  }

  private refreshIfOld(session: Session, restartHours: number): DueAt {
    const { store, clock, ledger, sessions, deliveries, runs, turns } = this.needs;
    const { id, name, conversationSince } = session;
    if (conversationSince === null || restartHours === 0) return undefined;
    if (conversationSince > clock.now()) sessions.update(id, { conversationSince: clock.now() });
    const dueAt = conversationSince + restartHours * HOUR_MS;
    if (dueAt > clock.now()) return dueAt;
    // A turn that was cut short is not over, and only this conversation knows how far it got.
    if (deliveries.queued(id).some(({ sentAt }) => sentAt !== null)) return undefined;
    const reason = `It starts afresh every ${restartHours === 1 ? "hour" : `${restartHours} hours`}, from its notes.`;
    store.transaction(() => {
      sessions.update(id, { backendSession: null, conversationSince: null, isAsleep: session.state === "idle" });
      const summary = `Gave ${name} a fresh context`;
      ledger.record({ actor: KEEPER, action: "agent.restarted", summary, reason, sessionId: id });
    });
    turns.write(id, "notice", `This conversation ends here. ${reason}`);
    return void runs.stop(id);
  }

  private sleepIfIdle(session: Session): DueAt {
    const { clock, sessions, runs } = this.needs;
    const { id, state, trouble, activeAt } = session;
    if (state !== "idle" || trouble !== null || this.hasWork(session)) return undefined;
    if (activeAt > clock.now()) sessions.update(id, { activeAt: clock.now() });
    if (activeAt + ASLEEP_AFTER_MS > clock.now()) return activeAt + ASLEEP_AFTER_MS;
    if (this.needs.background.holdsAwake(id, activeAt)) return undefined;
    sessions.update(id, { isAsleep: true });
    return void runs.stop(id);
  }

  private hasWork(session: Session): boolean {
    const { deliveries, mayStartTurn } = this.needs;
    return deliveries.queued(session.id).length > 0 && !mayStartTurn(session).whyNot;
  }
}
