import { amountText } from "../base/amount-text";
import type { Unit } from "../base/amounts";

/** Tokens are those that were not read from a cache. Dollars are only the known part of the cost. */
export type Amounts = Record<Unit, number>;

/** An agent's daily caps, under the names of their settings. */
export interface Caps {
  budget: number;
  tokens: number;
  turns: number;
  ceiling: number | null;
}

export type Cause = keyof Caps | "breaker";

/** Why an agent takes no turns. */
export interface Pause {
  cause: Cause;
  /** Follows "Paused because". */
  because: string;
}

const BUDGETS = [
  ["budget", "dollars"],
  ["tokens", "tokens"],
  ["turns", "turns"],
] as const;

export function budgetReached(used: Amounts, caps: Caps): Pause | undefined {
  const [cause, unit] = BUDGETS.find(([key, unit]) => used[unit] >= caps[key]) ?? [];
  return cause && unit && { cause, because: `it has used its daily budget of ${amountText(caps[cause], unit)}` };
}

export function ceilingReached(sharedUsd: number, ceiling: number | null, overseer: string): Pause | undefined {
  if (ceiling === null || sharedUsd < ceiling) return undefined;
  const because = `the daily ceiling of ${amountText(ceiling, "dollars")} that ${overseer} shares with its crews is reached`;
  return { cause: "ceiling", because };
}

/** The reason and the remedy. */
export function pauseText({ cause, because }: Pause): string {
  const remedy =
    cause === "breaker"
      ? "It stays paused until you resume it."
      : `It carries on at midnight, or as soon as you raise the ${cause === "ceiling" ? "ceiling" : "budget"}.`;
  return `Paused because ${because}. ${remedy}`;
}

/** By this computer's time zone, where a day may have 23 or 25 hours, or start at 01:00. */
export function localDay(at: number): { start: number; end: number } {
  const [start = at, end = at] = localDays(at, 1);
  return { start, end };
}

/** The midnights that start the last `count` local days, oldest first, and then the one that ends today. */
export function localDays(at: number, count: number): number[] {
  const date = new Date(at);
  const midnight = (daysOn: number) => new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysOn).getTime();
  return Array.from({ length: count + 1 }, (_, index) => midnight(index - count + 1));
}
