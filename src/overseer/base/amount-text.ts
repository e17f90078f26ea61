import type { Unit } from "./amounts";

// The first of these in a process takes 15 ms to make, which a start need not pay.
let compact: Intl.NumberFormat | undefined;

/** Such as `$7.50`, `1.5M tokens` or `1 turn`. */
export function amountText(amount: number, unit: Unit): string {
  if (unit === "dollars") return `$${amount.toFixed(Number.isInteger(amount) ? 0 : amount < 0.01 ? 4 : 2)}`;
  const number = unit === "tokens" ? compactText(amount) : amount;
  return `${number} ${amount === 1 ? unit.slice(0, -1) : unit}`;
}

function compactText(amount: number): string {
  compact ??= new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });
  return compact.format(amount).replace("K", "k");
}
