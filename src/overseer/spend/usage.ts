import { z } from "zod";
import type { TurnUsage } from "../backends/backend";
import { type Clock, DAY_MS, HOUR_MS } from "../base/clock";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { booleanColumn } from "../store/columns";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";
import { type Amounts, localDay } from "./caps";

export const usageTables = [
  `CREATE TABLE usage (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, at INTEGER NOT NULL, backend TEXT, model TEXT,
    input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, cached_tokens INTEGER NOT NULL, cost_usd REAL)`,
  "CREATE INDEX usage_by_session ON usage (session_id, at)",
];

export const payerColumns = [
  "ALTER TABLE usage ADD COLUMN agent_id TEXT",
  "ALTER TABLE usage ADD COLUMN overseer_id TEXT",
  "ALTER TABLE usage ADD COLUMN is_own INTEGER NOT NULL DEFAULT 1",
  "UPDATE usage SET agent_id = (SELECT key FROM sessions WHERE sessions.id = usage.session_id)",
  "UPDATE usage SET overseer_id = agent_id",
  "CREATE INDEX usage_by_agent ON usage (agent_id, at)",
  "CREATE INDEX usage_by_overseer ON usage (overseer_id, at)",
];

export const BREAKER_HISTORY_MS = 7 * DAY_MS;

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
  agentId: z.string().nullable().default(null),
  overseerId: z.string().nullable().default(null),
  isOwn: booleanColumn.default(true),
});

export const usageTotal = amounts.extend({
  turns: z.int(),
  /** Turns whose cost is unknown. With any, `costUsd` is only the known part. */
  unpricedTurns: z.int(),
});
export type UsageTotal = z.infer<typeof usageTotal>;

/** Whom a session's turns are charged to. */
export interface Payer {
  /** The agent whose daily budget they count against. */
  agentId: string | null;
  /** The overseer whose shared ceiling they count against. */
  overseerId: string | null;
  /** They are that agent's own turns, and not a worker's or a crew's. The breaker sees no others. */
  isOwn: boolean;
}

const SUMS = "round(total(cost_usd), 8) AS dollars, total(input_tokens + output_tokens) AS tokens, count(*) AS turns";
const sums = z.object({ dollars: z.number(), tokens: z.number(), turns: z.int() });
const TOTALS = `count(*) AS turns, count(*) - count(cost_usd) AS unpriced_turns,
  total(input_tokens) AS input_tokens, total(output_tokens) AS output_tokens, total(cached_tokens) AS cached_tokens,
  CASE count(*) WHEN 0 THEN 0 ELSE round(sum(cost_usd), 8) END AS cost_usd`;
const OWN_BETWEEN = "FROM usage WHERE agent_id = ?1 AND is_own AND at > ?2 AND at <= ?3";

interface Needs {
  store: Store;
  clock: Clock;
  sessions: Sessions;
  payerOf(session: Session): Payer;
  /** An overseer and its standing peers have one budget and one ceiling. */
  onBudgetOf?(agentId: string): string[];
}

/** The tokens and cost of each turn. A day runs from midnight to midnight, by this computer's time zone. */
export class Usage {
  constructor(private readonly needs: Needs) {}

  record(sessionId: string, usage: TurnUsage): void {
    const { store, clock, sessions, payerOf } = this.needs;
    const session = sessions.get(sessionId);
    const { cli, model, conversationCostUsd } = session;
    store.transaction(() => {
      insertRow(store, "usage", { sessionId, at: clock.now(), backend: cli, model, ...usage, ...payerOf(session) });
      sessions.update(sessionId, { conversationCostUsd: conversationCostUsd + (usage.costUsd ?? 0) });
    });
  }

  /** All that counts against this agent's budget. */
  today(agentId: string): UsageTotal {
    return this.ofToday(usageTotal, TOTALS, "agent_id", agentId);
  }

  ofSession(sessionId: string): UsageTotal {
    return usageTotal.parse(
      this.needs.store.get(usageTotal, `SELECT ${TOTALS} FROM usage WHERE session_id = ?`, [sessionId]),
    );
  }

  amountsToday(payer: "agent_id" | "overseer_id", id: string | null): Amounts {
    return this.ofToday(sums, SUMS, payer, id);
  }

  amountsOf(sessionIds: string[]): Amounts {
    const sql = `SELECT ${SUMS} FROM usage WHERE session_id IN (SELECT value FROM json_each(?))`;
    return sums.parse(this.needs.store.get(sums, sql, [JSON.stringify(sessionIds)]));
  }

  /** All that the database still has of an agent and its workers. */
  amountsEver(agentId: string): Amounts & { unpricedTurns: number } {
    const row = sums.extend({ unpricedTurns: z.int() });
    const sql = `SELECT ${SUMS}, count(*) - count(cost_usd) AS unpriced_turns FROM usage WHERE agent_id = ?`;
    return row.parse(this.needs.store.get(row, sql, [agentId]));
  }

  /** What the whole fleet spent. */
  amountsBetween(from: number, to: number): Amounts & { unpricedTurns: number } {
    const row = sums.extend({ unpricedTurns: z.int() });
    const sql = `SELECT ${SUMS}, count(*) - count(cost_usd) AS unpriced_turns FROM usage WHERE at > ? AND at <= ?`;
    return row.parse(this.needs.store.get(row, sql, [from, to]));
  }

  latestOwn(agentId: string): { seq: number; at: number } | undefined {
    const sql = "SELECT max(seq) AS seq, at FROM usage WHERE agent_id = ? AND is_own GROUP BY agent_id";
    return this.needs.store.get(usageRow.pick({ seq: true, at: true }), sql, [agentId]);
  }

  ownHourUpTo(agentId: string, end: number, afterSeq: number): Amounts {
    const sql = `SELECT ${SUMS} ${OWN_BETWEEN} AND seq > ?4`;
    return sums.parse(this.needs.store.get(sums, sql, [agentId, end - HOUR_MS, end, afterSeq]));
  }

  /** Only the hours in which it took a turn. */
  ownHoursOfWeekUpTo(agentId: string, end: number): Amounts[] {
    const sql = `SELECT ${SUMS} ${OWN_BETWEEN} GROUP BY CAST((?3 - at) / ${HOUR_MS} AS INTEGER)`;
    return this.needs.store.all(sums, sql, [agentId, end - BREAKER_HISTORY_MS, end]);
  }

  // With no end to the day, rows written while the clock ran ahead would count against every day until then.
  private ofToday<Row>(row: z.ZodType<Row>, columns: string, payer: string, id: string | null): Row {
    const { start, end } = localDay(this.needs.clock.now());
    const sql = `SELECT ${columns} FROM usage WHERE ${payer} IN (SELECT value FROM json_each(?)) AND at >= ? AND at < ?`;
    const ids = id === null ? [] : [id, ...(this.needs.onBudgetOf?.(id) ?? [])];
    return row.parse(this.needs.store.get(row, sql, [JSON.stringify(ids), start, end]));
  }
}
