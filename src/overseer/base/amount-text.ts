import type { Unit } from "./amounts";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

/** Such as `$7.50`, `1.5M tokens` or `1 turn`. */
export function amountText(amount: number, unit: Unit): string {
  if (unit === "dollars") return `$${amount.toFixed(Number.isInteger(amount) ? 0 : amount < 0.01 ? 4 : 2)}`;
  const number = unit === "tokens" ? compact.format(amount).replace("K", "k") : amount;
  return `${number} ${amount === 1 ? unit.slice(0, -1) : unit}`;
}
