import { SECOND_MS } from "./clock";

/** Time services nudge a clock by less than this. */
export const SET_BACK_MS = 5 * SECOND_MS;

/** When a step wants to run again, if it has a deadline. */
export type DueAt = number | undefined;

/** One of the keeper's steps: reread the state, do what is missing, say when to come back. Safe to run twice. */
export type Reconcile = () => DueAt | Promise<DueAt>;

export function earliest(times: (DueAt | null)[]): DueAt {
  const known = times.filter((time) => typeof time === "number");
  return known.length > 0 ? Math.min(...known) : undefined;
}

/** For a wait that keeps something from the person. If it began in the future, the clock was set back, and it is over. */
export function endOfWait(since: number, waitMs: number, now: number): number {
  return since > now + SET_BACK_MS ? now : since + waitMs;
}
