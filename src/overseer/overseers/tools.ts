import { z } from "zod";
import type { Agent, Agents } from "../agents/agents";
import { settingsInForce } from "../agents/settings";
import { OverseerError } from "../base/errors";
import { id, nothing, writtenText } from "../base/fields";
import { type Caller, operation } from "../base/operation";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Holds } from "../inbox/holds";
import { type CitingNeeds, withItemsNamed } from "../memory/citing";
import { isFinishedTurn } from "../sessions/questions";
import type { Said } from "../sessions/said";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Waits } from "../terminals/waits";
import { reservedSubjectIn } from "./reserved-subjects";
import type { Router } from "./router";

const card = id.describe("The id of the question's card.");

interface Needs extends CitingNeeds {
  cards: Cards;
  holds: Holds;
  sessions: Sessions;
  router: Router;
  agents: Agents;
  settings: Settings;
  waits: Waits;
  onSaid(agentId: string, said: Said): void;
}

export function overseerTools(needs: Needs) {
  const { cards, holds, sessions, router, agents, settings, waits } = needs;
  function requireHeld(cardId: string, caller: Caller): Card {
    const open = cards.getOpen(cardId);
    if (holds.held().some(({ id, holder }) => id === open.id && holder === caller.agent)) return open;
    const holder = open.holder ?? open.boundFor ?? caller.agent;
    const whose = holder === caller.agent ? "the person. Leave it to them" : "another overseer";
    throw new OverseerError("refused", `card: ${open.id} is with ${whose}.`);
  }

  function whyNoReply(held: Card, answer: string, overseer: Agent): string | undefined {
    const asker = sessions.get(held.sessionId ?? "");
    if (asker.state === "needs-permission") return "Its session shows a permission or plan dialog.";
    const subject = reservedSubjectIn(answer);
    if (subject) return `Your answer speaks of ${subject}, which only the person decides.`;
    const isListening = waits.of(asker.id).some(({ cardIds, listener }) => listener && cardIds.includes(held.id));
    const takesReply = !isFinishedTurn(held) || asker.origin !== "terminal" || isListening;
    // "Carry on" after "Next I will push" would grant the push, so a finished turn is read as a question here.
    return router.whyForPerson(asker, overseer, { question: held, takesReply });
  }

  return {
    "overseers.reply": operation({
      tool: "reply",
      // The agent that asked carries on.
      toolEffect: "runs",
      description: "Answers a question that you hold, labelled as yours and granting nothing.",
      callers: ["overseer"],
      input: z.strictObject({
        card,
        answer: writtenText.describe("What the agent is told."),
        reason: writtenText.describe("Why, for the person."),
        reliedOn: z.array(id).max(10).optional().describe("Ids of the memory items that it rests on."),
      }),
      output: nothing,
      handle({ card, answer, reliedOn = [], ...input }, caller) {
        const question = requireHeld(card, caller);
        const overseer = agents.get(caller.agent ?? "");
        const refusal = whyNoReply(question, answer, overseer);
        if (refusal) throw new OverseerError("refused", `The reply was not sent. ${refusal} Call escalate.`);
        const reason = withItemsNamed(needs, caller, input.reason, reliedOn);
        if (settingsInForce(overseer, settings.read()).replies === "suggest")
          holds.suggest(question, answer, caller.name, reason);
        else cards.answer(question, { choices: [], words: answer }, caller.name, reason);
        const context = `Its reply to ${sessions.get(question.sessionId ?? "").name}, and its reason`;
        needs.onSaid(overseer.id, { speaker: "lead", text: `${answer}\n\n${input.reason}`, context });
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
