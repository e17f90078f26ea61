import { useRef, useState } from "preact/hooks";
import type { InputOf, OutputOf } from "../../overseer/api/operations";
import { call } from "../link/bridge";
import { useResource } from "../link/use-resource";

export type Filter = Pick<InputOf<"ledger.list">, "search" | "kind" | "agent" | "session">;
type Page = OutputOf<"ledger.list">;
export type Entry = Page["items"][number];
/** Every match from the ledger's `newest` row down to `next`, or to its start. */
type Read = Page & { filter: string };

const PAGE_ROWS = 100;

/** The matching rows. A change fetches only the newest, however many are loaded, and a search reads on by itself. */
export function useLedger(filter: Filter) {
  const key = JSON.stringify(filter);
  const latest = useRef<Read>(undefined);
  const currentKey = useRef(key);
  currentKey.current = key;
  const [asked, setAsked] = useState({ key, rows: PAGE_ROWS });
  const own = () => (latest.current?.filter === key ? latest.current : undefined);
  const pageAfter = (after?: number) => call("ledger.list", { ...filter, after, limit: PAGE_ROWS });

  async function readNewest() {
    const reach = own()?.newest;
    let head = await pageAfter();
    while (reach !== undefined && head.next !== null && head.next > reach)
      head = joined(head, await pageAfter(head.next));
    if (currentKey.current === key) latest.current = { ...joined(head, own()), filter: key };
    return {};
  }
  const newest = useResource(readNewest, ["ledger"], key);

  const wantedRows = asked.key === key ? asked.rows : PAGE_ROWS;
  const from = (own()?.items.length ?? 0) < wantedRows ? (own()?.next ?? undefined) : undefined;
  async function readOlder() {
    const page = from === undefined ? undefined : await pageAfter(from);
    const read = own();
    if (page && read && read.next === from) latest.current = { ...joined(read, page), filter: key };
    return {};
  }
  const older = useResource(readOlder, [], `${from} ${key}`);

  // The rows of the filter before stay until this one's arrive.
  const { items, next } = latest.current ?? {};
  const { error, retry } = newest.error ? newest : older;
  return {
    resource: { value: items, error, retry },
    isSearching: !error && items !== undefined && (own() === undefined || from !== undefined),
    loadMore: next ? () => setAsked({ key, rows: (items?.length ?? 0) + PAGE_ROWS }) : undefined,
  };
}

/** Where the two overlap, the first is the fresher. */
function joined(first: Page, second: Page | undefined): Page {
  const { next } = first;
  if (!second || next === null) return first;
  const wanted = new Set(first.items.filter(({ action }) => action === "card.wanted").map(({ cardId }) => cardId));
  const rest = second.items
    .filter(({ seq }) => seq < next)
    .map((row) => (row.mayBeWanted && wanted.has(row.cardId) ? { ...row, mayBeWanted: false } : row));
  return { ...first, items: [...first.items, ...rest], next: second.next && Math.min(next, second.next) };
}
