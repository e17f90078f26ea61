import type { Store } from "../../src/overseer/store/store";

const counting = (count: number) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

/** Sessions named `helper 1` and up, of which one in fifty is still live. */
export function addSessions(store: Store, count: number, now: number) {
  store.run(
    `${counting(count)} INSERT INTO sessions
       (id, origin, key, name, project, subject, state, known_by, last_message, created_at, updated_at)
     SELECT 'session-' || i, 'client', i, 'helper ' || i, '/projects/shop-' || (i % 7), 'Work on ticket ' || i,
       iif(i % 50, 'ended', 'idle'), 'protocol', 'I changed three files.', ?1 - 60000, ?1 FROM n`,
    [now],
  );
}

/** Rows that say `Note 1.` and up, a second apart. The keeper moves most of them to the archive. */
export function addLedgerRows(store: Store, count: number, now: number) {
  store.run(
    `${counting(count)} INSERT INTO ledger (at, actor, action, summary, reason)
     SELECT ? - (${count} - i) * 1000, 'global', 'round.reported', 'Note ' || i || '.', iif(i % 3, NULL, 'It is routine.') FROM n`,
    [now],
  );
}
