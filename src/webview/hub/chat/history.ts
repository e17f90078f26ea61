export interface History<Item, Cursor> {
  /** Newest first. */
  items: Item[];
  /** Leads to those before the oldest. */
  next: Cursor | null;
  /** Less an item's index, it gives a number that the item keeps as others arrive. */
  newestNumber: number;
}

/** Lays the newest page over what is known. If more than a page has arrived, it starts again from that page. */
export function withNewest<Item, Cursor>(
  known: History<Item, Cursor> | undefined,
  page: { items: Item[]; next: Cursor | null },
  isSame: (one: Item, other: Item) => boolean,
): History<Item, Cursor> {
  if (!known) return { ...page, newestNumber: 0 };
  const overlapsFrom = (start: number) =>
    page.items.slice(start, start + known.items.length).every((item, at) => isSame(item, known.items[at] as Item));
  const overlap = known.items.length === 0 ? -1 : page.items.findIndex((_, start) => overlapsFrom(start));
  if (overlap < 0) return { ...page, newestNumber: known.newestNumber + page.items.length };
  const earlier = page.next === null ? [] : known.items.slice(page.items.length - overlap);
  return {
    items: [...page.items, ...earlier],
    next: earlier.length > 0 ? known.next : page.next,
    newestNumber: known.newestNumber + overlap,
  };
}
