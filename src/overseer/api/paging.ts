import { LIMITS } from "../base/limits";

interface Page<Item, Cursor> {
  items: Item[];
  next: Cursor | null;
}

/** Follows a listing's pages until it ends or has given `most` items. */
export async function collectPages<Item, Cursor>(
  fetchPage: (page: { after: Cursor | undefined; limit: number }) => Promise<Page<Item, Cursor>>,
  most = Number.POSITIVE_INFINITY,
): Promise<Item[]> {
  const items: Item[] = [];
  let after: Cursor | undefined;
  do {
    const page = await fetchPage({ after, limit: Math.min(LIMITS.page, most - items.length) });
    items.push(...page.items);
    after = page.next ?? undefined;
  } while (after !== undefined && items.length < most);
  return items;
}
