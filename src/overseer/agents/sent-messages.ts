import { z } from "zod";
import { id, nothing, words } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { Ledger } from "../ledger/ledger";
import { type Deliveries, IS_OWED } from "../sessions/deliveries";
import { ATTACHED } from "../sessions/messages";
import type { Turns } from "../sessions/turns";
import type { Agents } from "./agents";

// Known by its words, since a repeat of one that still waits is merged with it.
const sent = z.strictObject({ agent: id, text: words });

interface Needs {
  agents: Agents;
  deliveries: Deliveries;
  turns: Turns;
  ledger: Ledger;
}

/** For a caller that waits for the reply to one message of the person's. */
export function sentMessageOperations({ agents, deliveries, turns, ledger }: Needs) {
  function findOwed({ agent, text }: z.output<typeof sent>) {
    const sessionId = agents.findSession(agents.get(agent))?.id ?? null;
    return deliveries
      .where(`${IS_OWED} AND origin = 'person' AND session_id = ?`, [sessionId])
      .findLast((delivery) => delivery.text === text || delivery.text.startsWith(text + ATTACHED));
  }

  return {
    "agents.owesReply": operation({
      description: "Says whether an agent has yet to finish with a message from the person.",
      callers: PERSON,
      input: sent,
      output: z.object({ isOwed: z.boolean() }),
      handle: (input) => ({ isOwed: findOwed(input) !== undefined }),
    }),

    "agents.takeBack": operation({
      description:
        "Drops a message from the person that still waits, or stops the turn that has it and queues that turn's other messages again.",
      callers: PERSON,
      input: sent,
      output: nothing,
      handle(input, caller) {
        const delivery = findOwed(input);
        if (!delivery) return {};
        const { sessionId, status } = delivery;
        if (status === "queued" || !turns.askToCancel(sessionId)) deliveries.drop(delivery);
        // A stopped turn drops whatever it still has.
        else deliveries.requeue(sessionId, delivery);
        const summary = `Took back a message to ${agents.get(input.agent).name}`;
        ledger.record({ actor: caller.name, action: "turn.cancelled", summary, sessionId });
        return {};
      },
    }),
  };
}
