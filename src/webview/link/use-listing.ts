import { useState } from "preact/hooks";
import { type Resource, useResource } from "./use-resource";

const PAGE_LENGTH = 100;
export const ALL_PAGES = Number.POSITIVE_INFINITY;

export interface Page<Cursor> {
  after: Cursor | undefined;
  limit: number;
}

type FetchPage<Item, Cursor> = (page: Page<Cursor>) => Promise<{
  items: Item[];
  next: Cursor | null;
}>;

export interface Listing<Item> extends Resource<Item[]> {
  /** Absent at the listing's end. */
  loadMore: (() => void) | undefined;
}

/** A paged listing, of which `firstPages` are loaded at first. A change refetches every page that is loaded. */
export function useListing<Item, Cursor>(
  fetchPage: FetchPage<Item, Cursor>,
  topics: string[],
  firstPages = 1,
): Listing<Item> {
  const [pages, setPages] = useState(firstPages);

  async function fetchPages() {
    const items: Item[] = [];
    let after: Cursor | undefined;
    for (let page = 0; page < pages; page++) {
      const fetched = await fetchPage({ after, limit: PAGE_LENGTH });
      items.push(...fetched.items);
      after = fetched.next ?? undefined;
      if (after === undefined) break;
    }
    return { items, hasMore: after !== undefined };
  }

  const resource = useResource(fetchPages, topics, pages);
  const loadMore = resource.value?.hasMore ? () => setPages(pages + 1) : undefined;
  return { ...resource, value: resource.value?.items, loadMore };
}
