import { z } from "zod";
import type { TurnUsage } from "../backends/backend";
import type { Clock } from "../base/clock";
import type { Sessions } from "../sessions/sessions";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";

export const usageTables = [
  `CREATE TABLE usage (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, at INTEGER NOT NULL, backend TEXT, model TEXT,
    input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, cached_tokens INTEGER NOT NULL, cost_usd REAL)`,
  "CREATE INDEX usage_by_session ON usage (session_id, at)",
];

const amounts = z.object({
  /** Input that was not read from a cache. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number(),
  /** Null when it is unknown. */
  costUsd: z.number().nullable(),
});

export const usageRow = amounts.extend({
  seq: z.int(),
  sessionId: z.string(),
  at: z.number(),
  backend: z.string().nullable(),
  model: z.string().nullable(),
});

export const usageTotal = amounts.extend({
  turns: z.int(),
  /** Turns whose cost is unknown. With any, `costUsd` is only the known part. */
  unpricedTurns: z.int(),
});
export type UsageTotal = z.infer<typeof usageTotal>;

/** The tokens and cost of each turn. */
export class Usage {
  constructor(private readonly needs: { store: Store; clock: Clock; sessions: Sessions }) {}

  record(sessionId: string, usage: TurnUsage): void {
    const { store, clock, sessions } = this.needs;
    const { cli, model, conversationCostUsd } = sessions.get(sessionId);
    store.transaction(() => {
      insertRow(store, "usage", { sessionId, at: clock.now(), backend: cli, model, ...usage });
      sessions.update(sessionId, { conversationCostUsd: conversationCostUsd + (usage.costUsd ?? 0) });
    });
  }

  /** Since midnight, by this computer's time zone. */
  today(sessionId: string | null): UsageTotal {
    const { store, clock } = this.needs;
    const sql = `SELECT count(*) AS turns, count(*) - count(cost_usd) AS unpriced_turns,
      total(input_tokens) AS input_tokens, total(output_tokens) AS output_tokens, total(cached_tokens) AS cached_tokens,
      CASE count(*) WHEN 0 THEN 0 ELSE round(sum(cost_usd), 8) END AS cost_usd
      FROM usage WHERE session_id = ? AND at >= ?`;
    return usageTotal.parse(store.get(usageTotal, sql, [sessionId, new Date(clock.now()).setHours(0, 0, 0, 0)]));
  }
}
