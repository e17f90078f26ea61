import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../base/clock";

const CLOCK_TIME =
  /\b(?:resets|at) (?:([a-z]{3} \d{1,2})(?:st|nd|rd|th)?(?:,? (\d{4}))?(?:,| at)? )?(\d{1,2})(?::(\d\d))?\s?([ap]m)\b/i;
const DELAY = /\b(?:reset|retry) (?:after|in) (?=\d)(?:(\d+)h)?(?:(\d+)m(?!s))?(?:([\d.]+)s)?/i;

/**
 * When a usage limit ends, for a CLI that says so only in words. Claude ("resets Mar 17, 5pm") and Codex
 * ("at Mar 17th, 2030 5:46 PM") use local time, and Gemini a delay ("reset after 2h3m4s").
 */
export function resetTimeIn(text: string, now: number): number | undefined {
  const delayMs = delayIn(text);
  return delayMs > 0 ? now + delayMs : clockTimeIn(text, now);
}

/** In milliseconds, and 0 when it names none. */
export function delayIn(text: string): number {
  const [, hours = 0, minutes = 0, seconds = 0] = DELAY.exec(text) ?? [];
  return Math.ceil(Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS + Number(seconds) * SECOND_MS);
}

function clockTimeIn(text: string, now: number): number | undefined {
  const [, day, year, hour, minute = "00", half] = CLOCK_TIME.exec(text) ?? [];
  if (!hour) return undefined;
  const today = new Date(now);
  const date = day ? `${day} ${year ?? today.getFullYear()}` : today.toDateString();
  const reset = new Date(`${date} ${hour}:${minute} ${half}`);
  // A time alone is within the next 24 hours. Its seconds were cut off.
  if (!day && reset.getTime() + MINUTE_MS <= now) reset.setDate(reset.getDate() + 1);
  return reset.getTime() || undefined;
}
