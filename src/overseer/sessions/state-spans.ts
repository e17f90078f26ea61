import { z } from "zod";
import type { Store } from "../store/store";
import { sessionState } from "./session";

/** About 250 kB, and some days of a busy fleet. */
export const KEPT_SPANS = 10_000;

// The trigger makes a change of state one statement in the journal, and keeps the bound without a sweep.
export const stateSpanTables = [
  "ALTER TABLE sessions ADD COLUMN state_since INTEGER",
  `CREATE TABLE state_spans (
    seq INTEGER PRIMARY KEY, session_seq INTEGER NOT NULL, state TEXT NOT NULL,
    started_at INTEGER NOT NULL, ended_at INTEGER NOT NULL)`,
  `CREATE TRIGGER state_span_ends AFTER UPDATE OF state_since ON sessions
   WHEN old.state NOT IN ('idle', 'ended') AND new.state_since > coalesce(old.state_since, old.created_at) BEGIN
     INSERT INTO state_spans VALUES (NULL, old.seq, old.state, coalesce(old.state_since, old.created_at), new.state_since);
     DELETE FROM state_spans WHERE seq <= (SELECT max(seq) FROM state_spans) - ${KEPT_SPANS};
   END`,
];

const span = z.object({ sessionId: z.string(), state: sessionState, start: z.number(), end: z.number() });
export type StateSpan = z.infer<typeof span>;

/**
 * What sessions did between two times, cut to those times, in order. The present ones run up to `to`.
 * A task that failed is over, and waits for nothing.
 */
export function spansBetween(store: Store, from: number, to: number): StateSpan[] {
  const sql = `SELECT id AS session_id, spans.state, max(started_at, ?1) AS start, min(ended_at, ?2) AS "end" FROM (
      SELECT session_seq, state, started_at, ended_at FROM state_spans
      UNION ALL SELECT seq, state, coalesce(state_since, created_at), ?2 FROM sessions WHERE state NOT IN ('idle', 'ended')
    ) AS spans JOIN sessions ON sessions.seq = session_seq
    WHERE ended_at > ?1 AND started_at < ?2 AND NOT (origin = 'task' AND spans.state = 'failed')
    ORDER BY started_at`;
  return store.all(span, sql, [from, to]);
}

/** The time before which spans were dropped to make room, or null if none was. */
export function spansKeptSince(store: Store): number | null {
  const sql = "SELECT seq, ended_at FROM state_spans ORDER BY seq LIMIT 1";
  const oldest = store.get(z.object({ seq: z.int(), endedAt: z.number() }), sql);
  return oldest && oldest.seq > 1 ? oldest.endedAt : null;
}
