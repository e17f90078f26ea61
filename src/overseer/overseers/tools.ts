import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, nothing, writtenText } from "../base/fields";
import { type Caller, operation } from "../base/operation";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Holds } from "../inbox/holds";
import type { Deliveries } from "../sessions/deliveries";
import type { Sessions } from "../sessions/sessions";
import { reservedSubjectIn } from "./reserved-subjects";
import type { Router } from "./router";

const card = id.describe("The id of the question's card.");

interface Needs {
  cards: Cards;
  holds: Holds;
  sessions: Sessions;
  deliveries: Deliveries;
  router: Router;
}

export function overseerTools({ cards, holds, sessions, deliveries, router }: Needs) {
  // A question in the terminal that the person is looking at is held, but has not been handed off.
  const heldBy = (caller: Caller) =>
    holds.held().filter((each) => each.holder === caller.agent && deliveries.handOffOf(each.id));

  function requireHeld(cardId: string, caller: Caller): Card {
    const open = cards.getOpen(cardId);
    if (heldBy(caller).some((each) => each.id === open.id)) return open;
    throw new OverseerError("refused", `card: ${open.id} is with the person. Leave it to them.`);
  }

  function whyNoReply(question: Card, answer: string): string | undefined {
    const asker = sessions.get(question.sessionId ?? "");
    if (asker.state === "needs-permission") return "Its session shows a permission or plan dialog.";
    const subject = reservedSubjectIn(answer);
    return subject
      ? `Your answer speaks of ${subject}, which only the person decides.`
      : router.whyForPerson(asker, question, true);
  }

  return {
    "overseers.reply": operation({
      tool: "reply",
      description: "Answers a question that you hold, labelled as yours and granting nothing.",
      callers: ["overseer"],
      input: z.strictObject({
        card,
        answer: writtenText.describe("What the agent is told."),
        reason: writtenText.describe("Why, for the person."),
      }),
      output: nothing,
      handle({ card, answer, reason }, caller) {
        const question = requireHeld(card, caller);
        const refusal = whyNoReply(question, answer);
        if (refusal) throw new OverseerError("refused", `The reply was not sent. ${refusal} Call escalate.`);
        cards.answer(question, { choices: [], words: answer }, caller.name, reason);
        return {};
      },
    }),

    "overseers.escalate": operation({
      tool: "escalate",
      description: "Passes a question that you hold to the person.",
      callers: ["overseer"],
      input: z.strictObject({
        card,
        reason: writtenText.describe("Why it is theirs to decide."),
        recommendation: writtenText.optional().describe("The answer that you would give."),
      }),
      output: nothing,
      handle({ card, reason, recommendation }, caller) {
        holds.release(requireHeld(card, caller), reason, { by: caller.name, recommendation });
        return {};
      },
    }),
  };
}
