import { BackendFailure, type FailureKind } from "../backends/backend";
import { type Clock, MINUTE_MS, SECOND_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import { scrubSecrets } from "../base/secrets";
import { clipMiddle, plainText } from "../base/text";
import type { Cards } from "../inbox/cards";
import { KEEPER, type Ledger } from "../ledger/ledger";
import { raisedBy } from "./session";
import type { Sessions } from "./sessions";

const TOPIC = "agent-failed";
const FAILURES_BEFORE_ALERT = 3;
const WAITING_FOR_PERSON_GAPS_MS = [30 * SECOND_MS, MINUTE_MS, 2 * MINUTE_MS, 5 * MINUTE_MS];
const TROUBLE_GAPS_MS = [2 * SECOND_MS, 10 * SECOND_MS, MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS, 60 * MINUTE_MS];

export interface Failure {
  kind: FailureKind;
  detail: string;
  atStart: boolean;
}

export async function describeFailure(error: unknown, atStart: boolean): Promise<Failure> {
  const detail = clipMiddle(await scrubSecrets(plainText(messageOf(error))), 2000);
  return { kind: error instanceof BackendFailure ? error.kind : "other", detail, atStart };
}

export function retryGapMs(kind: FailureKind, failures: number): number {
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
    // What only the person can mend is said at once.
    const isDue = kind === "other" ? failures === FAILURES_BEFORE_ALERT : detail !== session.detail;
    if (!isDue) return;
    const title = kind === "sign-in" ? `${session.name} needs you to sign in` : `${session.name} cannot run`;
    const body = `${detail}\n\nIt keeps trying by itself. Until then, questions come straight to you.`;
    cards.raise({ kind: "alert", topic: TOPIC, key: sessionId, title, body, ...raisedBy(session) });
  }

  clear(sessionId: string, why: string): void {
    const { sessions, cards } = this.needs;
    sessions.update(sessionId, { failures: 0, failedToStart: false, retryAt: null, detail: null });
    cards.withdraw(cards.findOpen(TOPIC, sessionId), why);
  }
}
