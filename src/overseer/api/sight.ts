import type { z } from "zod";
import type { AgentView } from "../agents/view";
import type { Watchers } from "../agents/watchers";
import type { Operation } from "../base/operation";
import type { card } from "../inbox/card";
import type { Session } from "../sessions/session";

/** How a listing's items look to callers other than the person. */
interface Sight<Item> {
  originOf(item: Item): { project?: string | null; sessionId?: string | null };
  /** What one agent may not read of another's: the words that passed between it and the person. */
  blanked(item: Item): Partial<Item>;
}

export const CARDS: Sight<z.input<typeof card>> = {
  originOf: (each) => each,
  blanked: () => ({ body: "", options: [], parts: [], files: [], recommendation: null }),
};

export const SESSIONS: Sight<Pick<Session, "id" | "subject" | "lastMessage">> = {
  originOf: ({ id }) => ({ sessionId: id }),
  blanked: () => ({ subject: null, lastMessage: null }),
};

export const AGENTS: Sight<AgentView> = {
  originOf: (agent) => agent,
  blanked: ({ settings, inForce }) => ({
    settings: { ...settings, job: null, purpose: null },
    inForce: { ...inForce, job: null, purpose: null },
  }),
};

/** The same listing, without what is kept from overseers and from other agents when one of them calls it. */
export function withinSight<Item, Listing extends Operation>(
  watchers: Watchers,
  listing: Listing & { handle(...all: never): { items: Item[] } },
  { originOf, blanked }: Sight<Item>,
): Listing {
  const handle: Operation["handle"] = (input, caller, ready) => {
    const page = listing.handle(input, caller, ready) as { items: Item[] };
    if (caller.role === "person") return page;
    const mayRead = (item: Item) =>
      caller.role === "overseer" || (caller.sessionId !== undefined && originOf(item).sessionId === caller.sessionId);
    const shown = page.items.filter((item) => watchers.mayShow(caller, originOf(item)));
    return { ...page, items: shown.map((item) => (mayRead(item) ? item : { ...item, ...blanked(item) })) };
  };
  return { ...listing, handle };
}
