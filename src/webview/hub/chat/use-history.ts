import { useRef, useState } from "preact/hooks";
import type { Page } from "../../link/use-listing";
import { useResource } from "../../link/use-resource";
import { type History, withNewest } from "./history";

const PAGE_LENGTH = 100;
const EARLIER_LENGTH = 500;

/** A long record that grows at one end. A change refetches only its newest page, however much of it is loaded. */
export function useHistory<Item, Cursor>(
  fetchPage: (page: Page<Cursor>) => Promise<{ items: Item[]; next: Cursor | null }>,
  topics: string[],
  isSame: (one: Item, other: Item) => boolean,
) {
  const known = useRef<History<Item, Cursor> | undefined>(undefined);
  const [wanted, setWanted] = useState(0);

  async function fetchHistory() {
    const newest = await fetchPage({ after: undefined, limit: PAGE_LENGTH });
    let history = withNewest(known.current, newest, isSame);
    if (history.items.length < wanted && history.next !== null) {
      const earlier = await fetchPage({ after: history.next, limit: EARLIER_LENGTH });
      history = { ...history, items: [...history.items, ...earlier.items], next: earlier.next };
    }
    known.current = history;
    return history;
  }

  const resource = useResource(fetchHistory, topics, wanted);
  const { value } = resource;
  const loadEarlier = value && value.next !== null ? () => setWanted(value.items.length + PAGE_LENGTH) : undefined;
  return { ...resource, loadEarlier };
}
