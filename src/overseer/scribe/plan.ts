import { HOUR_MS, MINUTE_MS } from "../base/clock";
import { type Amounts, type Caps, localDay } from "../spend/caps";
import { PASS_CHARACTERS } from "./conversation";

const QUIET_MS = 5 * MINUTE_MS;
const IDLE_MS = HOUR_MS;
const AT_LATEST_MS = 3 * HOUR_MS;
const FIRST_BACKOFF_MS = 30 * MINUTE_MS;
const LONGEST_BACKOFF_MS = 4 * HOUR_MS;
const PASSES_A_DAY = 10;
const BUDGET_SHARE = 0.1;

export interface PlanFacts {
  now: number;
  unreadCharacters: number;
  unreadSince: number;
  compactedAt: number | null;
  lastTurnAt: number;
  setbacks: number;
  setbackAt: number | null;
  passesToday: number;
  /** What is left of the scribe's share today. */
  allowance: Amounts;
}

export function allowanceOf({ budget, tokens, turns }: Caps, usedToday: Amounts): Amounts {
  return {
    dollars: budget * BUDGET_SHARE - usedToday.dollars,
    tokens: tokens * BUDGET_SHARE - usedToday.tokens,
    turns: turns * BUDGET_SHARE - usedToday.turns,
  };
}

/** When an idle agent's next pass starts, and why. */
export function nextPass(facts: PlanFacts): { at: number; reason: string } {
  const { now, unreadCharacters, unreadSince, compactedAt, lastTurnAt, setbacks, setbackAt } = facts;
  // A time that is yet to come was noted before the clock was set back, and holds nothing up.
  const after = (at: number, waitMs: number) => (at > now + MINUTE_MS ? 0 : at + waitMs);
  const idleAt = after(lastTurnAt, IDLE_MS);
  const latestAt = after(unreadSince, AT_LATEST_MS);
  const [wantedAt, reason] =
    unreadCharacters >= PASS_CHARACTERS
      ? [0, "A full pass of conversation was unread."]
      : compactedAt !== null && compactedAt >= unreadSince
        ? [0, "The conversation was compacted."]
        : idleAt <= latestAt
          ? [idleAt, "Its agent was idle for an hour."]
          : [latestAt, "Conversation was unread for three hours."];
  const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** (setbacks - 1), LONGEST_BACKOFF_MS);
  const isSpent = facts.passesToday >= PASSES_A_DAY || Object.values(facts.allowance).some((left) => left <= 0);
  const waits = [
    after(lastTurnAt, QUIET_MS),
    setbackAt === null ? 0 : after(setbackAt, backoffMs),
    isSpent ? localDay(now).end : 0,
  ];
  return { at: Math.max(wantedAt, ...waits), reason };
}
