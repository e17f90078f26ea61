import type { Watchers } from "../agents/watchers";
import type { Operation } from "../base/operation";

interface Origin {
  project?: string | null;
  sessionId?: string | null;
}

/** The same listing, without what is kept from overseers when one of them calls it. */
export function withinSight<Item, Listing extends Operation>(
  watchers: Watchers,
  listing: Listing & { handle(...all: never): { items: Item[] } },
  originOf: (item: Item) => Origin,
): Listing {
  const handle: Operation["handle"] = (input, caller, ready) => {
    const page = listing.handle(input, caller, ready) as { items: Item[] };
    return { ...page, items: page.items.filter((item) => watchers.mayShow(caller, originOf(item))) };
  };
  return { ...listing, handle };
}
