import type { Store } from "../../src/overseer/store/store";

/** Adds open alerts, titled "Alert 1" and so on, which have been announced. */
export function addAlerts(store: Store, count: number, at: number) {
  store.run(
    `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1)
     INSERT INTO cards (id, kind, topic, title, body, options, multiple, answerable, source, count, status, created_at, updated_at, announced_at)
     SELECT 'card-' || n, 'alert', 'alert', 'Alert ' || n, 'It failed.', '[]', 0, 0, 'ci', 1, 'open', ?2, ?2, ?2 FROM numbers`,
    [count, at],
  );
}
