import { z } from "zod";
import type { Clock } from "../base/clock";
import { id, nothing, pageOf, pageSize } from "../base/fields";
import { LIMITS } from "../base/limits";
import { EVERYONE, operation, PERSON } from "../base/operation";
import type { Store } from "../store/store";
import { type Card, card } from "./card";
import type { Cards } from "./cards";
import { countSnoozed, counts, countVisible } from "./counts";
import { firstInPlace, PLACE, section } from "./order";
import { sectionsOf, snoozedIds } from "./outline";
import { IS_SNOOZED, IS_VISIBLE } from "./visibility";
import { whyOf } from "./why";

/** What a card shows of the session that raised it. */
const origin = z.object({
  branch: z.string().nullable(),
  terminal: z.int().nullable(),
  /** The id of the standing agent whose session or worker it is. */
  agent: z.string().nullable(),
  verdict: z.enum(["verified", "static-only", "rejected", "stale", "unjudged"]).nullable(),
  verdictDetail: z.string().nullable(),
  /** Why what is owed to the session cannot reach it yet. */
  waiting: z.string().nullable(),
});
export type Origin = z.infer<typeof origin>;

/** `offersRule` marks a question whose answer can become a rule. */
const listedCard = card.extend({ why: z.string(), offersRule: z.boolean().optional() });
export type ListedCard = z.infer<typeof listedCard>;

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  fromNowOn: { isOffered(card: Card): boolean };
  originOf(sessionId: string): Omit<Origin, "branch"> | undefined;
  branchesOf(sessionIds: string[]): Promise<Map<string, string | null>>;
}

const placeRow = z.object({ place: z.number() });
const shownCard = listedCard.extend({ origin: origin.nullable() });

/** Enough to fill a screen. */
const TOP_CARDS = 30;

export function listingOperations({ store, clock, cards, fromNowOn, originOf, branchesOf }: Needs) {
  const listed = (each: Card) => ({ ...each, why: whyOf(each), offersRule: fromNowOn.isOffered(each) || undefined });

  const branchesFor = (ids: string[]) =>
    branchesOf([...new Set(cards.withIds(ids).flatMap((each) => each.sessionId ?? []))]);
  const withOrigins = (ids: string[], branches: Map<string, string | null>) =>
    cards.withIds(ids).map((each) => {
      const session = each.sessionId ?? "";
      const from = originOf(session);
      return { ...listed(each), origin: from ? { ...from, branch: branches.get(session) ?? null } : null };
    });

  return {
    "inbox.counts": operation({
      description:
        "Counts the cards that wait for the person: the `total`, those `blocking` an agent, and those `travelling` to an overseer.",
      callers: PERSON,
      input: nothing,
      output: counts,
      handle: () => countVisible(cards, clock.now()),
    }),

    "inbox.list": operation({
      description:
        "Lists the cards that wait for the person, those that block an agent first, or else the `snoozed` ones, of all or of one `session`. Of the whole `total`, `travelling` are on their way to an overseer.",
      callers: EVERYONE,
      input: z.strictObject({
        after: z.int().min(0).default(0),
        limit: pageSize,
        snoozed: z.boolean().default(false),
        session: id.optional(),
      }),
      output: pageOf(listedCard, z.int()).extend(counts.shape),
      handle({ after, limit, snoozed, session = null }) {
        const now = clock.now();
        const isListed = snoozed ? IS_SNOOZED : IS_VISIBLE;
        const isAsked = `${isListed} AND (?4 IS NULL OR session_id = ?4)`;
        const found = cards.where(firstInPlace(isAsked), [now, after, limit + 1, session]);
        const last = found.length > limit ? found[limit - 1] : undefined;
        const end = last && store.get(placeRow, `SELECT ${PLACE} AS place FROM cards WHERE id = ?`, [last.id]);
        return {
          items: found.slice(0, limit).map(listed),
          next: end?.place ?? null,
          ...(snoozed ? countSnoozed : countVisible)(cards, now),
        };
      },
    }),

    "inbox.outline": operation({
      description: "Gives the ids of the inbox's cards in order, by section, and of the snoozed ones, soonest first.",
      callers: PERSON,
      input: nothing,
      output: z.object({
        sections: z.array(z.object({ name: section, cards: z.array(z.string()) })),
        snoozed: z.array(z.string()),
      }),
      handle: () => ({ sections: sectionsOf(store, clock.now()), snoozed: snoozedIds(store, clock.now()) }),
    }),

    "inbox.top": operation({
      description: "Gives the inbox's first cards by section, and counts each section and the snoozed cards.",
      callers: PERSON,
      input: nothing,
      output: z.object({
        sections: z.array(z.object({ name: section, count: z.int(), cards: z.array(z.string()) })),
        snoozed: z.int(),
        items: z.array(shownCard),
      }),
      async prepare() {
        let room = TOP_CARDS;
        const sections = sectionsOf(store, clock.now()).map(({ name, cards }) => {
          const first = cards.slice(0, room);
          room -= first.length;
          return { name, count: cards.length, cards: first };
        });
        const ids = sections.flatMap(({ cards }) => cards);
        return { sections, ids, branches: await branchesFor(ids) };
      },
      handle: (_input, _caller, { sections, ids, branches }) => ({
        sections,
        snoozed: snoozedIds(store, clock.now()).length,
        items: withOrigins(ids, branches),
      }),
    }),

    "inbox.get": operation({
      description: "Gives these cards, open or not, each with its session's branch, terminal and verdict.",
      callers: PERSON,
      input: z.strictObject({ cards: z.array(id).max(LIMITS.page) }),
      output: z.object({ items: z.array(shownCard) }),
      prepare: (input) => branchesFor(input.cards),
      handle: (input, _caller, branches) => ({ items: withOrigins(input.cards, branches) }),
    }),
  };
}
