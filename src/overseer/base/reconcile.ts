/** When a step wants to run again, if it has a deadline. */
export type DueAt = number | undefined;

/** One of the keeper's steps: reread the state, do what is missing, say when to come back. Safe to run twice. */
export type Reconcile = () => DueAt | Promise<DueAt>;

export function earliest(times: (DueAt | null)[]): DueAt {
  const known = times.filter((time) => typeof time === "number");
  return known.length > 0 ? Math.min(...known) : undefined;
}
