import { MINUTE_MS } from "../base/clock";

export const SCREENING_WINDOW_MS = 2 * MINUTE_MS;
const HAND_OFF_WINDOW_MS = 30 * MINUTE_MS;
export const MOST_HELD = 20;

// Decided as it is read, so a card appears on time even if no sweep runs. ?1 is the time.
// A card from the future means that the clock was set back, which would stretch its hold by as much.
export const IS_UNHELD = `status = 'open' AND (holder IS NULL OR held_until <= ?1 OR created_at > ?1 + ${MINUTE_MS}
  OR held_until > ?1 + 5 * iif(screened_at IS NULL, ${HAND_OFF_WINDOW_MS}, ${SCREENING_WINDOW_MS}))`;
export const IS_HELD = `status = 'open' AND holder IS NOT NULL AND NOT (${IS_UNHELD})`;
export const IS_VISIBLE = `${IS_UNHELD} AND dismiss_at IS NULL AND coalesce(snoozed_until, 0) <= ?1`;
export const IS_SNOOZED = "status = 'open' AND dismiss_at IS NULL AND snoozed_until > ?1";
/** The few cards that the index `cards_deferred` holds. */
export const IS_DEFERRED = "(snoozed_until IS NOT NULL OR dismiss_at IS NOT NULL)";
