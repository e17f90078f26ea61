import { z } from "zod";
import type { Cards } from "./cards";
import { IS_DEFERRED, IS_SNOOZED, IS_VISIBLE } from "./visibility";

export const counts = z.object({ total: z.int(), blocking: z.int(), travelling: z.int() });
type Counts = z.infer<typeof counts>;

const BLOCKS = "kind IN ('question', 'approval') AND bound_for IS NULL";

const countsBy = (count: (condition: string) => number): Counts => ({
  total: count("TRUE"),
  blocking: count(BLOCKS),
  travelling: count("bound_for IS NOT NULL"),
});

/** Only a held or a deferred card can be open and not in the inbox, and an index finds those few. */
const HELD_OR_DEFERRED = `seq IN (
  SELECT seq FROM cards WHERE status = 'open' AND holder IS NOT NULL UNION ALL
  SELECT seq FROM cards INDEXED BY cards_deferred WHERE ${IS_DEFERRED})`;

/** The open cards less the hidden ones. The first count does not depend on the time, so the store keeps it. */
export function countVisible(cards: Cards, now: number): Counts {
  const isHidden = `${HELD_OR_DEFERRED} AND +status = 'open' AND (${IS_VISIBLE}) IS NOT TRUE`;
  // No index has the kind, and one pass over the table is quicker than a visit to each open card.
  const isOpen = (condition: string) => `${condition} AND ${condition === BLOCKS ? "+" : ""}status = 'open'`;
  return countsBy((condition) => cards.count(isOpen(condition)) - cards.count(`${isHidden} AND ${condition}`, [now]));
}

export function countSnoozed(cards: Cards, now: number): Counts {
  return countsBy((condition) => cards.count(`${IS_SNOOZED} AND ${condition}`, [now]));
}
