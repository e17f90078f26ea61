import { z } from "zod";
import { OverseerError } from "../../base/errors";
import { id, nothing } from "../../base/fields";
import { operation, PERSON } from "../../base/operation";
import { oneLine } from "../../base/text";
import type { Wakes } from "../../schedules/wakes";
import type { Agent } from "../agents";
import { type ViewNeeds, viewAgent } from "../view";
import { plan, plansOf } from "./plans";
import { wakeTool } from "./wake-tool";

type Needs = Parameters<typeof wakeTool>[0] & ViewNeeds & { wakes: Wakes };

/** Returns whether the agent had a wake or a watch with this id. */
export function cancelPlan(
  needs: Pick<Needs, "wakes" | "ownWakes" | "shellWatches">,
  agent: Agent,
  planId: string,
): boolean {
  const wake = needs.ownWakes.of(agent).find((each) => each.id === planId);
  const watch = needs.shellWatches.of(agent.id).find((each) => each.id === planId);
  if (wake) needs.wakes.cancel(wake);
  if (watch) needs.shellWatches.remove(watch);
  return Boolean(wake ?? watch);
}

export function wakingOperations(needs: Needs) {
  const { ledger, agents, ownWakes } = needs;
  const named = z.strictObject({ agent: id });

  function standing(name: string): Agent {
    const agent = agents.get(name);
    if (agent.kind === "agent") return agent;
    throw new OverseerError("refused", `agent: ${agent.name} is an overseer, which has check-ins in place of wakes.`);
  }

  return {
    "wakes.set": wakeTool(needs),

    "wakes.list": operation({
      description: "Lists a standing agent's wakes and watches.",
      callers: PERSON,
      input: named,
      output: z.object({ items: z.array(plan) }),
      handle: ({ agent }) => ({ items: plansOf(needs, standing(agent)) }),
    }),

    "wakes.cancel": operation({
      description: "Ends one of a standing agent's wakes or watches.",
      callers: PERSON,
      input: named.extend({ id }),
      output: nothing,
      handle(input, { name: actor }) {
        const agent = standing(input.agent);
        if (!cancelPlan(needs, agent, input.id))
          throw new OverseerError("not-found", `id: ${agent.name} has no wake or watch "${oneLine(input.id, 80)}".`);
        ledger.record({ actor, action: "wake.cancelled", summary: `Cancelled ${agent.name}'s ${input.id}` });
        return {};
      },
    }),

    "wakes.now": operation({
      description: "Wakes a standing agent at once.",
      callers: PERSON,
      input: named,
      output: nothing,
      handle(input, { name: actor }) {
        const agent = standing(input.agent);
        const { state, detail, sessionId } = viewAgent(needs, agent.id);
        if (state === "off" || state === "paused")
          throw new OverseerError("refused", `${agent.name} cannot be woken. ${detail ?? "Switch it on first."}`);
        ownWakes.wakeNow(agent);
        ledger.record({ actor, action: "agent.woken", summary: `Woke ${agent.name}`, sessionId });
        return {};
      },
    }),
  };
}
