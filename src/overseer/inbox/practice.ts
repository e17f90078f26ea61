import { nothing } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import { card } from "./card";
import type { Cards } from "./cards";

const PRACTICE = "practice";

/** Nobody waits for the answer. */
export function reconcilePractice(cards: Cards): undefined {
  for (const each of cards.awaitingAction(PRACTICE)) cards.markActedOn(each);
}

export function practiceOperations({ cards }: { cards: Cards }) {
  return {
    "inbox.practise": operation({
      description: "Raises a question to practise on, which needs no agent and calls no model.",
      callers: PERSON,
      input: nothing,
      output: card,
      handle: () =>
        cards.findOpen(PRACTICE, "only") ??
        cards.raise({
          kind: "question",
          topic: PRACTICE,
          key: "only",
          source: "Practice",
          title: "Should the new tests go beside the code, or in a folder of their own?",
          body: "An agent's question looks like this. Pick an option, or type your own answer.",
          options: ["Beside the code", "In their own folder"],
          recommendation: "In their own folder",
          reason: "You asked for a question to practise on. The answer goes nowhere.",
          isForPerson: true,
        }),
    }),
  };
}
