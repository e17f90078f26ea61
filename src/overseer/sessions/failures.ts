import { BackendFailure, type FailureKind } from "../backends/backend";
import { type Clock, MINUTE_MS, SECOND_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import { captured } from "../base/fields";
import type { Cards } from "../inbox/cards";
import { KEEPER, type Ledger } from "../ledger/ledger";
import { raisedBy, type Session } from "./session";
import type { Sessions } from "./sessions";

const TOPIC = "agent-failed";
const FAILURES_BEFORE_ALERT = 3;
const DETAIL_LENGTH = 1000;
const LAST_WORDS_LENGTH = 1000;
const WAITING_FOR_PERSON_GAPS_MS = [30 * SECOND_MS, MINUTE_MS, 2 * MINUTE_MS, 5 * MINUTE_MS];
const TROUBLE_GAPS_MS = [2 * SECOND_MS, 10 * SECOND_MS, MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS, 60 * MINUTE_MS];

export interface Failure {
  kind: FailureKind;
  detail: string;
  atStart: boolean;
}

export async function describeFailure(error: unknown, atStart: boolean): Promise<Failure> {
  const failure = error instanceof BackendFailure ? error : new BackendFailure("other", messageOf(error));
  // Cut only after it is scrubbed, since half a secret is not recognised.
  const lastWords = (await captured(failure.lastWords)).slice(-LAST_WORDS_LENGTH).toWellFormed();
  const detail = `${await captured(failure.message, DETAIL_LENGTH)} ${lastWords}`.trim();
  return { kind: failure.kind, detail, atStart };
}

function retryGapMs(kind: FailureKind, failures: number): number {
  const gaps = kind === "other" ? TROUBLE_GAPS_MS : WAITING_FOR_PERSON_GAPS_MS;
  return gaps[Math.min(failures, gaps.length) - 1] ?? 0;
}

/** What follows when a managed session cannot start or finish a turn: a growing wait, and one card. */
export class Failures {
  constructor(private readonly needs: { clock: Clock; sessions: Sessions; cards: Cards; ledger: Ledger }) {}

  record(sessionId: string, { kind, detail, atStart }: Failure): void {
    const { clock, sessions, cards, ledger } = this.needs;
    const session = sessions.get(sessionId);
    const failures = session.failures + 1;
    const state = kind === "sign-in" ? "needs-sign-in" : "failed";
    sessions.update(sessionId, {
      state,
      detail,
      failures,
      failedToStart: atStart,
      retryAt: clock.now() + retryGapMs(kind, failures),
    });
    if (detail !== session.detail) {
      ledger.record({
        actor: KEEPER,
        action: "session.failed",
        summary: `${session.name} failed`,
        reason: detail,
        sessionId,
      });
    }
    // What only the person can mend is said at once. After that, only another reason is news.
    const toldAt = kind === "other" ? FAILURES_BEFORE_ALERT : 1;
    if (failures < toldAt || (failures > toldAt && detail === session.detail)) return;
    const title = kind === "sign-in" ? `${session.name} needs you to sign in` : `${session.name} cannot run`;
    const body = `${detail}\n\nIt keeps trying by itself. Until then, questions come straight to you.`;
    cards.raise({ kind: "alert", topic: TOPIC, key: sessionId, title, body, ...raisedBy(session) });
  }

  /** A wait longer than any that we set means that the clock was set back. */
  mustWait({ retryAt }: Session): boolean {
    const waitMs = (retryAt ?? 0) - this.needs.clock.now();
    return waitMs > 0 && waitMs <= Math.max(...TROUBLE_GAPS_MS);
  }

  clear(sessionId: string, why: string): void {
    const { sessions, cards } = this.needs;
    const state = sessions.get(sessionId).retryAt === null ? undefined : "ended";
    sessions.update(sessionId, { state, failures: 0, failedToStart: false, retryAt: null, detail: null });
    cards.withdraw(cards.findOpen(TOPIC, sessionId), why);
  }
}
