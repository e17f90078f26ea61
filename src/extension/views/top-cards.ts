import { oneLine } from "../../overseer/base/text";
import type { CardView, Fleet } from "./fleet";

const SHOWN = 5;
const LINE_LENGTH = 100;

export function sourceAndTitle({ source, title }: Pick<CardView, "source" | "title">): string {
  return [" ", "'s "].some((next) => title.startsWith(source + next)) ? title : `${source}: ${title}`;
}

/** What the badges' tooltips list: the first of the cards that they count, and how many more there are. */
export function topCards({ inbox, badge }: Pick<Fleet, "inbox" | "badge">) {
  const cards = inbox.items
    .filter(({ boundFor }) => !boundFor)
    .slice(0, SHOWN)
    .map((card) => ({ card, line: oneLine(sourceAndTitle(card), LINE_LENGTH) }));
  return { cards, more: badge > cards.length ? `and ${badge - cards.length} more` : undefined };
}
