import { z } from "zod";
import { oneLine } from "./text";

const LARGEST = 1e12;
const TYPED =
  /^(?<before>(?:us)?\$|usd)? ?(?<number>[\d.,'_ ]*\d) ?(?<scale>k|thousand|m|million|b|billion)? ?(?<after>\$|usd|dollars?|tokens?|turns?)?(?: ?(?:\/|a |per ) ?day)?$/;
const SCALES: Record<string, number> = { k: 1e3, t: 1e3, m: 1e6, b: 1e9 };
const EXAMPLES = { dollars: "$20 or 7.50", tokens: "500k or 1.5M", turns: "200" };
const OFF = /^(?:off|none|never|no|)$/i;

export type Unit = keyof typeof EXAMPLES;

/** Thousands may be set apart, and a comma before one or two last digits is a decimal one. */
function numberIn(digits: string): number {
  const groups = /^[1-9]\d{0,2}([,.'_ ])\d{3}(?:\1\d{3})*(?=$|(?!\1)[.,]\d+$)/.exec(digits);
  const plain = groups ? groups[0].replace(/\D/g, "") + digits.slice(groups[0].length) : digits;
  return /^\d*(?:\.\d+|,\d\d?)?$/.test(plain) ? Number(plain.replace(",", ".")) : Number.NaN;
}

/** The amount, or what is wrong with it. */
function read(typed: string, unit: Unit): number | string {
  const shown = `"${oneLine(typed, 40)}"`;
  const unreadable = `${shown} is not an amount of ${unit}. Write it like ${EXAMPLES[unit]}`;
  const { before, number = "", scale = "", after } = TYPED.exec(oneLine(typed, 100).toLowerCase())?.groups ?? {};
  const named = before || /^[$ud]/.test(after ?? "") ? "dollars" : after?.replace(/s?$/, "s");
  if (!number || (named && named !== unit)) return unreadable;
  if (unit === "dollars" && scale && !named) return `${shown} may be meant for tokens. For dollars, put $ before it`;
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(number) && !scale)
    return `${shown} can be read in two ways. Write ${number.replace(".", "")}, or fewer decimals`;
  const value = scale && /^\d+\.\d+$/.test(number) ? Number(number) : numberIn(number);
  return Number.isNaN(value) ? unreadable : Number((value * (SCALES[scale.charAt(0)] ?? 1)).toPrecision(14));
}

function faultIn(amount: number, unit: Unit): string | undefined {
  // A shell reads the $2 of an unquoted $20 as a variable, and leaves the 0.
  if (amount <= 0) return `must be more than 0${unit === "dollars" ? ". In a shell, write 20 or '$20'" : ""}`;
  if (amount > LARGEST) return "is too large";
  return unit === "dollars" || Number.isInteger(amount) ? undefined : `must be a whole number of ${unit}`;
}

function parse(given: number | string, unit: Unit, context: z.RefinementCtx): number {
  const amount = typeof given === "number" ? given : read(given, unit);
  const message = typeof amount === "string" ? amount : faultIn(amount, unit);
  if (message) context.addIssue({ code: "custom", message });
  return Number(amount);
}

const numberOrText = z.union([z.number(), z.string().max(100)], "must be a number");

/** An amount as people type one, such as `$20`, `500k` or `1.5M`, or a plain number. */
export const amount = (unit: Unit) => numberOrText.transform((given, context) => parse(given, unit, context));

/** As `amount`, and `off` gives null. */
export const amountOrOff = (unit: Unit) =>
  numberOrText.transform((given, context) => (OFF.test(String(given).trim()) ? null : parse(given, unit, context)));

/** Hours as `24`, `1.5h` or `7d`, up to a year. `never` gives 0. */
export const hoursOrNever = numberOrText.transform((given, context) => {
  const text = String(given).trim();
  const [, number = "x", days] = /^([\d.,]+) ?(?:h|hours?|(d|days?))?$/i.exec(text) ?? [];
  const hours = OFF.test(text) ? 0 : numberIn(number) * (days ? 24 : 1);
  if (hours === 0 || (hours >= 0.25 && hours <= 8760)) return hours;
  context.addIssue({ code: "custom", message: "must be from 0.25 to 8760 hours, such as 24 or 7d, or never" });
  return z.NEVER;
});
