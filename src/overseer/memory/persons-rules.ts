import { OverseerError } from "../base/errors";
import type { Caller } from "../base/operation";
import type { Cards } from "../inbox/cards";
import type { Heard } from "./hearing";
import { type Item, isFresh, isParaphrase } from "./item";
import { isProjects, keyOf } from "./owner";

export interface Undoing {
  item: Item;
  /** The person's words that the agent gives for it. */
  heard: Heard | undefined;
  isRetiring: boolean;
  isLead: boolean;
  now: number;
}

/**
 * An agent ends or replaces the person's rule only on their later word. Nothing can check that the words call for it,
 * so they get a card when the agent is one of many.
 */
export function checkUndoing(cards: Cards, { item, heard, isRetiring, isLead, now }: Undoing, caller: Caller): void {
  const isItsOwnSource = isLead && isFresh(item, now) && item.cites.includes(heard?.cite ?? "");
  if (!heard || (heard.at < item.createdAt && !isItsOwnSource))
    throw new OverseerError(
      "refused",
      `quote: ${item.id} is the person's rule. Quote their later words that end or change it, or ask them.`,
    );
  if (isLead) return;
  cards.raise({
    ...{ kind: "report", topic: "rule-undone", key: item.id, source: caller.name, sessionId: caller.sessionId },
    title: `${caller.name} ${isRetiring ? "retired" : "changed"} one of your rules`,
    body: `The rule was:\n\n${isParaphrase(item) ? item.quote : item.text}\n\nIt went by your words ${JSON.stringify(heard.quote)}. If you meant no such thing, add the rule again in the hub.`,
    project: isProjects(item.owner) ? keyOf(item.owner) : null,
    isForPerson: true,
  });
}
