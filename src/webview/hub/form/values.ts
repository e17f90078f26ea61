import { whole } from "../../parts/words";

const COUNTS = ["heartbeatMinutes", "reviewMinutes", "interruptBudget", "peerLimit", "busyLoad"];

/** A setting as it is shown in its box. */
export function textOf(name: string, value: string | number | string[] | null): string {
  if (Array.isArray(value)) return value.join("\n");
  if (typeof value !== "number") return value ?? "";
  if (name === "budget" || name === "ceiling") return `$${value}`.replace(/\.\d$/, "$&0");
  return name === "tokens" || name === "turns" ? whole.format(value) : String(value);
}

export function textsOf<Name extends string>(
  names: readonly Name[],
  values: Record<Name, Parameters<typeof textOf>[1]>,
): Record<Name, string> {
  return Object.fromEntries(names.map((name) => [name, textOf(name, values[name])])) as Record<Name, string>;
}

/** What is sent for a box's text. The host reads amounts, and says what is wrong with anything else. */
export function sentValue(name: string, text: string): string | number | string[] | null {
  if (!text) return null;
  // A comma separates only where another whole path begins.
  if (name === "protect") return text.split(/\n|,\s*(?=["']?[~/])/).filter((line) => line.trim());
  return COUNTS.includes(name) && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}
