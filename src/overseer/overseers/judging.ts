import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, nothing, writtenLine } from "../base/fields";
import { LIMITS } from "../base/limits";
import { operation } from "../base/operation";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Holds } from "../inbox/holds";
import type { Judgments } from "../inbox/judgments";
import { graveSubjectOf } from "../inbox/never-held";
import { blocksAgent } from "../inbox/urgency";
import type { Deliveries } from "../sessions/deliveries";

interface Needs {
  cards: Cards;
  holds: Holds;
  judgments: Judgments;
  deliveries: Deliveries;
}

export function judgeTool({ cards, holds, judgments, deliveries }: Needs) {
  function requireMayPutAway(card: Card): void {
    if (blocksAgent(card)) {
      throw new OverseerError("refused", `card: an agent waits on ${card.id}. Call reply or escalate.`);
    }
    const subject = graveSubjectOf(card);
    if (subject) throw new OverseerError("refused", `card: ${card.id} speaks of ${subject}. Deliver it.`);
  }

  function requireTarget(card: Card, into: string | undefined): Card {
    if (!into) throw new OverseerError("invalid", "into: name the open card that it joins.");
    const target = cards.getOpen(into);
    if (target.id !== card.id && !blocksAgent(target)) return target;
    throw new OverseerError("refused", "into: choose another open alert or report.");
  }

  return {
    "overseers.judge": operation({
      tool: "judge",
      description: "Settles an alert or a finished turn that you hold, without waking its agent.",
      callers: ["overseer"],
      input: z.strictObject({
        card: id,
        verdict: z.enum(["deliver", "merge", "silence"]),
        reason: writtenLine(LIMITS.title).describe("Why, for the person."),
        into: id.optional().describe("For merge: the open card that says the same."),
      }),
      output: nothing,
      handle({ verdict, reason, into, ...input }, caller) {
        const card = cards.getOpen(input.card);
        if (card.holder !== caller.agent || !holds.isHeld(card.id) || !deliveries.handOffOf(card.id)) {
          throw new OverseerError("refused", `card: ${card.id} is with the person. Leave it to them.`);
        }
        if (verdict !== "deliver") requireMayPutAway(card);
        if (verdict === "merge") judgments.merge(card, requireTarget(card, into), caller.name, reason);
        else judgments[verdict](card, caller.name, reason);
        return {};
      },
    }),
  };
}
