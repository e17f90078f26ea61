import { digest } from "../base/ids";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { KEEPER } from "../ledger/ledger";
import type { Store } from "../store/store";
import type { Item } from "./item";
import type { MemoryItems } from "./items";
import { isProjects, keyOf } from "./owner";

const TOPIC = "rule-unconfirmed";
const MOST_OPEN = 3;

// A yes holds for the words that were shown, and for no later edit.
const keyFor = ({ id, text, endsAt, endsOn }: Item) => `${id} ${digest(JSON.stringify([text, endsAt, endsOn]))}`;
const openCards = (cards: Cards) => cards.where("status = 'open' AND topic = ?", [TOPIC]);
const awaitsWord = ({ kind, source, isUnconfirmed }: Item) => kind === "rule" && source === "agent" && isUnconfirmed;

/** A project's rule that cannot be traced to the person binds nobody, so they are asked whether it is theirs. */
export function askToConfirm(cards: Cards, item: Item): void {
  if (!isProjects(item.owner) || !awaitsWord(item) || openCards(cards).length >= MOST_OPEN) return;
  const ends = item.endsOn ?? (item.endsAt && new Date(item.endsAt).toLocaleString());
  cards.raise({
    ...{ kind: "approval", topic: TOPIC, key: keyFor(item), source: KEEPER, project: keyOf(item.owner) },
    title: `${item.author} saved a rule. Is it yours?`,
    body: `${item.text}${ends ? `\n\nUntil ${ends}` : ""}\n\nOnce you keep it, every agent in this project is told to follow it.`,
    options: ["Keep it", "Retire it"],
  });
}

export function settleConfirmations(needs: { store: Store; cards: Cards; memoryItems: MemoryItems }): void {
  const { store, cards, memoryItems } = needs;
  const itemOf = ({ key }: Card) =>
    memoryItems
      .where("id = ? AND status = 'active'", [key?.split(" ")[0] ?? ""])
      .find((item) => awaitsWord(item) && keyFor(item) === key);
  for (const card of openCards(cards)) if (!itemOf(card)) cards.withdraw(card, "The rule was settled or changed.");
  for (const card of cards.awaitingAction(TOPIC)) {
    store.transaction(() => {
      const item = cards.markActedOn(card) && card.answer && itemOf(card);
      if (item) memoryItems[card.answer?.choices[0] === 1 ? "verify" : "retire"](item, { name: "person" });
    });
  }
}
