import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../base/clock";
import type { Session, SessionState } from "./session";

export type Trouble = NonNullable<Session["trouble"]>;

interface Remedy {
  state: SessionState;
  /** The wait after each failure. The last one repeats. */
  gapsMs: number[];
  /** When the person gets a card: after so many failures, or so long. With neither, never. */
  tellAfter: { failures?: number; ms?: number };
  /** Follows the agent's name, on the card and in the ledger. */
  headline: string;
}

const CHECKING_GAPS_MS = [30 * SECOND_MS, MINUTE_MS, 2 * MINUTE_MS, 5 * MINUTE_MS];
const GROWING_GAPS_MS = [MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS, HOUR_MS];
const LIMIT_GAP_MS = 15 * MINUTE_MS;
export const LONGEST_GAP_MS = HOUR_MS;

// A start costs no model call, so it is tried sooner and more often than a turn.
const REPLACING: Remedy = {
  state: "failed",
  gapsMs: Array.from({ length: 12 }, (_, doublings) => Math.min(2 * SECOND_MS * 2 ** doublings, LONGEST_GAP_MS)),
  tellAfter: { failures: 5 },
  headline: "cannot run",
};

export const REMEDIES: Record<Trouble, Remedy> = {
  provider: {
    state: "stalled",
    gapsMs: GROWING_GAPS_MS,
    tellAfter: { ms: 2 * HOUR_MS },
    headline: "cannot get through to its provider",
  },
  limit: { state: "limited", gapsMs: [LIMIT_GAP_MS], tellAfter: {}, headline: "is paused by a usage limit" },
  "sign-in": {
    state: "needs-sign-in",
    gapsMs: CHECKING_GAPS_MS,
    tellAfter: { ms: 90 * SECOND_MS },
    headline: "needs you to sign in",
  },
  missing: { state: "failed", gapsMs: CHECKING_GAPS_MS, tellAfter: { failures: 1 }, headline: "cannot run" },
  other: { state: "failed", gapsMs: GROWING_GAPS_MS, tellAfter: { failures: 3 }, headline: "cannot run" },
  exited: REPLACING,
  dead: REPLACING,
};

/** A limit's reset can only bring the try forward. One that has passed is wrong, and would make it try without end. */
export function nextTryAt(trouble: Trouble, failures: number, failedAt: number, resetAt?: number | null): number {
  const { gapsMs } = REMEDIES[trouble];
  const afterGap = failedAt + (gapsMs[Math.min(failures, gapsMs.length) - 1] ?? 0);
  return resetAt && resetAt > failedAt ? Math.min(afterGap, resetAt) : afterGap;
}

/** Whether the fault is the provider's, so that neither a new process nor a new host would mend it. */
export function isProviders(trouble: Trouble | null): boolean {
  return trouble === "provider" || trouble === "limit";
}
