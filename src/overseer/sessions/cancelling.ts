import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, nothing, writtenLine } from "../base/fields";
import { LIMITS } from "../base/limits";
import { AGENTS, type Caller, operation, sessionOf } from "../base/operation";
import { oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";

/** Ends the caller's own thing with this id. False when it has none of that kind, so that the next kind is tried. */
export type Canceller = (id: string, caller: Caller, why: string | undefined) => boolean;

export function cancelTool({ cards, cancellers }: { cards: Cards; cancellers: Canceller[] }) {
  const withdrawQuestion: Canceller = (cardId, caller, why) => {
    const card = cards.find(cardId);
    if (card?.topic !== "ask" || card.sessionId !== sessionOf(caller)) return false;
    if (!why) throw new OverseerError("invalid", "why: tell the person why the question no longer applies.");
    cards.retract(cards.getOpen(cardId), caller.name, why);
    return true;
  };

  return {
    "sessions.cancel": operation({
      tool: "cancel",
      toolEffect: "changes",
      description: "Ends a wake, a watch or a worker of yours, or withdraws a question that no longer applies.",
      callers: AGENTS,
      input: z.strictObject({
        id: id.describe("Its id, or the question's card."),
        why: writtenLine(LIMITS.title).optional().describe("Needed for a question. The person reads it."),
      }),
      output: nothing,
      handle(input, caller) {
        if ([withdrawQuestion, ...cancellers].some((cancel) => cancel(input.id, caller, input.why))) return {};
        throw new OverseerError("not-found", `id: you have nothing with the id "${oneLine(input.id, 80)}".`);
      },
    }),
  };
}
