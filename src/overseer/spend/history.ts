import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { Archive } from "../store/archive";
import type { Store } from "../store/store";
import { localDays } from "./caps";
import type { usageRow } from "./usage";

export const MOST_DAYS = 30;
/** The database has every row of this many days, for the breaker's sake. Earlier ones may be in the archive. */
const RECENT_DAYS = 7;
const STEP_ROWS = 500;

export const dayAmounts = z.object({
  /** Only the known part of the cost. */
  dollars: z.number(),
  /** Not counting those read from a cache. */
  tokens: z.number(),
  turns: z.int(),
  /** Turns whose cost is unknown. */
  unpricedTurns: z.int(),
});
export type DayAmounts = z.infer<typeof dayAmounts>;

const daySum = dayAmounts.extend({
  day: z.number(),
  agentId: z.string().nullable(),
  overseerId: z.string().nullable(),
});
/** What one payer used on the day that starts at `day`. */
export type DaySum = z.infer<typeof daySum>;

export function addUp(sums: DayAmounts[]): DayAmounts {
  const total = (unit: keyof DayAmounts) => sums.reduce((sum, each) => sum + each[unit], 0);
  const dollars = Number(total("dollars").toFixed(8));
  return { dollars, tokens: total("tokens"), turns: total("turns"), unpricedTurns: total("unpricedTurns") };
}

/** Usage by local day and payer. */
export class UsageHistory {
  /** Days that are over do not change, so the archive is read once a day. */
  private earlier: { until: number; sums: DaySum[] } | undefined;

  constructor(private readonly needs: { store: Store; usageArchive: Archive<z.infer<typeof usageRow>> }) {}

  async sumsOf(now: number, days: number): Promise<DaySum[]> {
    const recent = localDays(now, RECENT_DAYS);
    const earlier = days > RECENT_DAYS ? await this.sumsBefore(localDays(now, MOST_DAYS), recent[0] ?? now) : [];
    const sql = `SELECT ?1 AS day, agent_id, overseer_id, total(cost_usd) AS dollars, count(*) AS turns,
        total(input_tokens + output_tokens) AS tokens, count(*) - count(cost_usd) AS unpriced_turns
      FROM usage WHERE at >= ?1 AND at < ?2 GROUP BY agent_id, overseer_id`;
    const ofDay = (start: number, index: number) =>
      this.needs.store.all(daySum, sql, [start, recent[index + 1] ?? start]);
    return [...earlier, ...recent.slice(0, -1).flatMap(ofDay)];
  }

  private async sumsBefore(midnights: number[], until: number): Promise<DaySum[]> {
    if (this.earlier?.until === until) return this.earlier.sums;
    const sums = new Map<string, DaySum>();
    for (let before: number | undefined; ; await setImmediate()) {
      const rows = this.needs.usageArchive.page({ before, limit: STEP_ROWS });
      for (const { at, agentId, overseerId, costUsd, inputTokens, outputTokens } of rows) {
        const day = midnights.findLast((midnight) => midnight <= at);
        if (day === undefined || at >= until) continue;
        const key = JSON.stringify([day, agentId, overseerId]);
        const turn = {
          dollars: costUsd ?? 0,
          tokens: inputTokens + outputTokens,
          turns: 1,
          unpricedTurns: Number(costUsd === null),
        };
        const sofar = sums.get(key);
        sums.set(key, { day, agentId, overseerId, ...addUp(sofar ? [sofar, turn] : [turn]) });
      }
      before = rows.at(-1)?.seq;
      if (rows.length < STEP_ROWS || rows.every(({ at }) => at < (midnights[0] ?? 0))) break;
    }
    this.earlier = { until, sums: [...sums.values()] };
    return this.earlier.sums;
  }
}
