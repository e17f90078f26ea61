import { MINUTE_MS } from "../base/clock";
import { delayIn } from "./reset-time";

// Gemini has one status for both, and tells them apart by these signs itself.
const SPENT = /exhausted your daily quota|\bspend(?:ing)? cap\b|\blimit: 0(?!\.?\d)/i;
const LONGEST_RATE_LIMIT_MS = 5 * MINUTE_MS;

/** Whether an error of Gemini's is a spent quota, and not a passing rate limit or an overloaded model. */
export function isSpentQuota(message: string): boolean {
  return SPENT.test(message) || delayIn(message) > LONGEST_RATE_LIMIT_MS;
}
