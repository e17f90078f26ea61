import type { OutputOf } from "../../overseer/api/operations";
import { compact, dollars, whole } from "../parts/words";

export type History = OutputOf<"spend.history">;
export type Budget = History["budgets"][number];
export type Used = History["total"][number];
export type Unit = keyof Budget["caps"];

export const UNITS: { value: Unit; label: string }[] = [
  { value: "dollars", label: "Cost" },
  { value: "tokens", label: "Tokens" },
  { value: "turns", label: "Turns" },
];
export const NOTHING: Used = { dollars: 0, tokens: 0, turns: 0, unpricedTurns: 0 };

export function amountText(amount: number, unit: Unit): string {
  if (unit === "dollars") return dollars(amount);
  return unit === "tokens" ? compact(amount) : whole.format(amount);
}

export const isPartlyUnknown = (used: Used, unit: Unit) => unit === "dollars" && used.unpricedTurns > 0;

/** A cost that was not reported never reads as zero. */
export function usedText(used: Used, unit: Unit): string {
  if (!isPartlyUnknown(used, unit)) return amountText(used[unit], unit);
  return used.unpricedTurns === used.turns ? "unknown" : `${dollars(used.dollars)} + unknown`;
}

export function sumOf(days: Used[]): Used {
  const sum = (key: keyof Used) => days.reduce((total, day) => total + day[key], 0);
  return { dollars: sum("dollars"), tokens: sum("tokens"), turns: sum("turns"), unpricedTurns: sum("unpricedTurns") };
}

export const dayText = (at: number) => new Date(at).toLocaleDateString(undefined, { month: "short", day: "numeric" });
