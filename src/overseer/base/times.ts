import { z } from "zod";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "./clock";
import { oneLine } from "./text";

const UNITS: [RegExp, number][] = [
  [/^w(?:eeks?)?$/, 7 * DAY_MS],
  [/^d(?:ays?)?$/, DAY_MS],
  [/^h(?:(?:ou)?rs?)?$/, HOUR_MS],
  [/^m(?:in(?:ute)?s?)?$/, MINUTE_MS],
  [/^s(?:ec(?:ond)?s?)?$/, SECOND_MS],
];
const AMOUNT = /(\d*\.\d+|\d+(?:,\d\d?)?) ?([a-z]+)(?:,? and |,? )?/g;
const TIME_OF_DAY = /^(?:(today|tomorrow) (?:at )?)?(\d\d?)(?::(\d\d))? ?(am|pm)?(?: (today|tomorrow))?$/;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|utc|[+-]\d\d:?\d\d)?$/;

/** By this computer's time zone. Sweden writes dates the ISO way. */
export const localTime = (at: number) => new Date(at).toLocaleString("sv-SE");
export const localDate = (at: number) => localTime(at).slice(0, 10);

/** Such as `1d 2h` or `45s`. */
export function durationText(totalMs: number): string {
  let leftMs = Math.round(totalMs / SECOND_MS) * SECOND_MS;
  const parts = Object.entries({ d: DAY_MS, h: HOUR_MS, m: MINUTE_MS, s: SECOND_MS }).flatMap(([letter, unitMs]) => {
    const count = Math.floor(leftMs / unitMs);
    leftMs -= count * unitMs;
    return count > 0 ? `${count}${letter}` : [];
  });
  return parts.join(" ") || "0s";
}

function millisecondsIn(typed: string): number {
  const text = oneLine(typed, 100)
    .toLowerCase()
    .replace(/^(?:in|every) /, "")
    .replace(/^an? /, "1 ");
  if (text === "0") return 0;
  let total = 0;
  const rest = text.replace(AMOUNT, (_, count: string, unit: string) => {
    total += Number(count.replace(",", ".")) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN);
    return "";
  });
  return rest || !text ? Number.NaN : Math.round(total);
}

/** A length of time as people type one, such as `20m`, `1.5h`, `1h 30m` or `2 days`, in milliseconds. */
export const duration = z
  .string()
  .max(100)
  .transform(millisecondsIn)
  .refine(Number.isFinite, "must be a length of time with its unit, such as 90s, 20m, 1.5h or 2d");

/** A length of time from now, or a time. */
export function readDeadline(typed: string, now: number): number | undefined {
  const inMs = duration.safeParse(typed).data;
  return inMs === undefined ? readTime(typed, now) : now + inMs;
}

/** A date and time in ISO form, or the next such time of day, as `14:30` or `tomorrow 9am`. Local unless it names a zone. */
export function readTime(typed: string, now: number): number | undefined {
  const text = oneLine(typed, 100).toLowerCase();
  const [, date, time, zone = ""] = ISO_TIME.exec(text) ?? [];
  if (date) return Date.parse(`${date}T${time}${/^[zu]/.test(zone) ? "Z" : zone}`) || undefined;
  const [, before, hour, minutes, half, day = before] = TIME_OF_DAY.exec(text) ?? [];
  if (!hour || !(minutes || half) || Number(minutes) > 59 || Number(hour) > (half ? 12 : 23)) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  const after = (days: number) => {
    const today = new Date(now);
    return new Date(
      today.getFullYear(),
      today.getMonth(),
      today.getDate() + days,
      hours,
      Number(minutes ?? 0),
    ).getTime();
  };
  return day === "tomorrow" || (!day && after(0) <= now) ? after(1) : after(0);
}
