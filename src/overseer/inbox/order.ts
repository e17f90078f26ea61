import { z } from "zod";

/** The parts of the inbox, from the top. */
export const section = z.enum(["waiting", "stopped", "alerts", "reports"]);

const listed = (topics: string[]) => `topic IN (${topics.map((topic) => `'${topic}'`).join(", ")})`;
const KEEPS_NOBODY_WAITING = listed(["memory-import", "rule-unconfirmed"]);
const STOPS_AN_AGENT = listed(["agent-failed", "terminal-failed", "spend", "crew-trouble", "undelivered"]);

/** A card has the first rank that fits it. Within a rank, the one that has waited longest comes first. */
const RANKS: { section: z.infer<typeof section>; fits: string }[] = [
  { section: "waiting", fits: `kind = 'approval' AND NOT ${KEEPS_NOBODY_WAITING}` },
  { section: "waiting", fits: "kind = 'question'" },
  { section: "stopped", fits: `kind = 'alert' AND ${STOPS_AN_AGENT}` },
  { section: "alerts", fits: "kind = 'approval'" },
  { section: "alerts", fits: "kind = 'alert'" },
  { section: "reports", fits: "TRUE" },
];

const RANK_STEP = 1e12;
export const RANK = `CASE ${RANKS.map(({ fits }, rank) => `WHEN ${fits} THEN ${rank}`).join(" ")} END`;
/** One number, which is also the cursor: no change between two pages skips or repeats a card. */
export const PLACE = `seq + ${RANK_STEP} * ${RANK}`;

const PLAIN_ALERT_RANK = RANKS.findIndex(({ fits }) => fits === "kind = 'alert'");

/**
 * A condition, with its order, for the first ?3 of the cards that meet `condition` and come after the place ?2.
 * Only plain alerts pile up by the thousand. They share a rank, so the table has them in order and they need no sorting.
 */
export function firstInPlace(condition: string): string {
  const isPlain = `kind = 'alert' AND NOT ${STOPS_AN_AGENT}`;
  const first = (kinds: string, order: string) =>
    `SELECT seq FROM (SELECT seq FROM cards NOT INDEXED WHERE ${kinds} AND ${condition} ORDER BY ${order} LIMIT ?3)`;
  const plain = first(`seq > ?2 - ${RANK_STEP * PLAIN_ALERT_RANK} AND ${isPlain}`, "seq");
  const others = first(`NOT (${isPlain}) AND ${PLACE} > ?2`, PLACE);
  return `seq IN (${plain} UNION ALL ${others}) ORDER BY ${PLACE} LIMIT ?3`;
}

export const sectionOfRank = (rank: number) => RANKS[rank]?.section ?? "reports";
