import { z } from "zod";
import { BackendFailure } from "../backends/backend";
import { type Clock, MINUTE_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import { captured } from "../base/fields";
import { type DueAt, earliest, endOfWait } from "../base/reconcile";
import type { Cards } from "../inbox/cards";
import { KEEPER, type Ledger } from "../ledger/ledger";
import { booleanColumn } from "../store/columns";
import type { Store } from "../store/store";
import type { Deliveries } from "./deliveries";
import checkPrompt from "./prompts/check.md";
import { isProviders, LONGEST_GAP_MS, nextTryAt, REMEDIES, type Trouble } from "./remedies";
import { raisedBy, type Session } from "./session";
import type { Sessions } from "./sessions";

const TOPIC = "agent-failed";
const DETAIL_LENGTH = 1000;
const LAST_WORDS_LENGTH = 1000;
// Claude tries for three minutes before it says that its key was refused.
const JUST_SWITCHED_ON_MS = 5 * MINUTE_MS;

// Each kind is counted apart, so that one does not lengthen another's first wait, nor two in turn put off the card.
export const streakTables = [
  `CREATE TABLE failure_streaks (
    session_id TEXT NOT NULL, kind TEXT NOT NULL, failures INTEGER NOT NULL, since INTEGER NOT NULL,
    told INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (session_id, kind))`,
];
const streakRow = z.object({ failures: z.int(), since: z.number(), told: booleanColumn });

export interface Failure {
  kind: Trouble;
  detail: string;
  /** No turn of its own failed, so it needs none to show that it is mended. */
  outsideTurn: boolean;
  resetAt?: number | null | undefined;
  /** When it was seen, if that was earlier and in another session. */
  seenAt?: number;
}

export async function describeFailure(error: unknown, outsideTurn: boolean): Promise<Failure> {
  const failure = error instanceof BackendFailure ? error : new BackendFailure("other", messageOf(error));
  // Cut only after it is scrubbed, since half a secret is not recognised.
  const lastWords = (await captured(failure.lastWords)).slice(-LAST_WORDS_LENGTH).toWellFormed();
  const detail = `${await captured(failure.message, DETAIL_LENGTH)} ${lastWords}`.trim();
  return { kind: failure.kind, detail, outsideTurn, resetAt: failure.resetAt };
}

interface Needs {
  store: Store;
  clock: Clock;
  sessions: Sessions;
  deliveries: Deliveries;
  cards: Cards;
  ledger: Ledger;
}

/** Applies the remedy when a managed session cannot start or finish a turn: a state, a wait, and at most one card. */
export class Failures {
  constructor(private readonly needs: Needs) {}

  record(sessionId: string, { kind, detail, outsideTurn, resetAt, seenAt = this.needs.clock.now() }: Failure): void {
    const { store, sessions, ledger } = this.needs;
    const before = sessions.get(sessionId);
    store.run(
      `INSERT INTO failure_streaks (session_id, kind, failures, since) VALUES (?, ?, 1, ?)
       ON CONFLICT DO UPDATE SET failures = failures + 1`,
      [sessionId, kind, seenAt],
    );
    sessions.update(sessionId, {
      state: REMEDIES[kind].state,
      trouble: kind,
      detail,
      failedOutsideTurn: outsideTurn,
      eventAt: seenAt,
      limitResetsAt: resetAt ?? null,
      retryAt: nextTryAt(kind, this.count(sessionId, kind), seenAt, resetAt),
    });
    const isNews = detail !== before.detail;
    const summary = `${before.name} ${REMEDIES[kind].state === "failed" ? "failed" : REMEDIES[kind].headline}`;
    if (isNews) ledger.record({ actor: KEEPER, action: "session.failed", summary, reason: detail, sessionId });
    this.tellIfDue(sessions.get(sessionId), isNews && REMEDIES[kind].state === "failed");
  }

  count(sessionId: string, kind: Trouble): number {
    return this.streak(sessionId, kind)?.failures ?? 0;
  }

  /** A wait longer than any that we set means that the clock was set back. */
  mustWait({ retryAt }: Session): boolean {
    const waitMs = (retryAt ?? 0) - this.needs.clock.now();
    return waitMs > 0 && waitMs <= LONGEST_GAP_MS;
  }

  /** Its process is up and any wait is over. Where only a turn can show that it is mended, it is owed one. */
  noteReady(sessionId: string): void {
    const { sessions, deliveries } = this.needs;
    const { trouble, failedOutsideTurn } = sessions.get(sessionId);
    if (failedOutsideTurn && trouble !== "exited") this.clear(sessionId, "It is running again.");
    else if ((isProviders(trouble) || trouble === "sign-in") && deliveries.queued(sessionId).length === 0)
      deliveries.enqueue({ sessionId, origin: "keeper", text: checkPrompt.trim(), cardId: null });
    sessions.update(sessionId, { state: "idle", retryAt: null });
  }

  clear(sessionId: string, why: string): void {
    const { store, sessions, cards } = this.needs;
    const state = sessions.get(sessionId).retryAt === null ? undefined : "ended";
    const mended = { trouble: null, failedOutsideTurn: false, retryAt: null, limitResetsAt: null, detail: null };
    sessions.update(sessionId, { state, ...mended });
    store.run("DELETE FROM failure_streaks WHERE session_id = ?", [sessionId]);
    cards.withdraw(cards.findOpen(TOPIC, sessionId), why);
  }

  /** Raises the card whose time has come between two tries, or says when that will be. */
  tellIfDue(session: Session, isNewReason = false): DueAt {
    const { store, clock, cards } = this.needs;
    const { id, name, trouble, detail, switchedOnAt } = session;
    const streak = trouble && this.streak(id, trouble);
    if (!trouble || !streak || (streak.told && !isNewReason)) return undefined;
    const { tellAfter, headline } = REMEDIES[trouble];
    const isAwaited = trouble === "sign-in" && streak.since - switchedOnAt < JUST_SWITCHED_ON_MS;
    const dueAt = earliest([
      isAwaited || streak.failures >= (tellAfter.failures ?? Number.POSITIVE_INFINITY) ? 0 : null,
      tellAfter.ms === undefined ? null : endOfWait(streak.since, tellAfter.ms, clock.now()),
    ]);
    if (dueAt === undefined || dueAt > clock.now()) return dueAt;
    const body = `${detail}\n\nIt keeps trying by itself. Until then, questions come straight to you.`;
    store.transaction(() => {
      store.run("UPDATE failure_streaks SET told = 1 WHERE session_id = ? AND kind = ?", [id, trouble]);
      cards.raise({ kind: "alert", topic: TOPIC, key: id, title: `${name} ${headline}`, body, ...raisedBy(session) });
    });
    return undefined;
  }

  private streak(sessionId: string, kind: Trouble) {
    const sql = "SELECT * FROM failure_streaks WHERE session_id = ? AND kind = ?";
    return this.needs.store.get(streakRow, sql, [sessionId, kind]);
  }
}
