import type { z } from "zod";
import { OverseerError } from "../base/errors";
import type { Operation } from "../base/operation";
import type { Worker } from "../workers/worker";
import { isOver } from "./crew";
import type { Crews } from "./crews";
import type { Domains } from "./domains";

/** No plan covers such a builder any more, and no reviewer would ever read its work. */
export function whyOutsidePlan(crews: Crews, domains: Domains, worker: Worker): string | undefined {
  const crew = worker.purpose === "builder" ? crews.ledBy(worker.parent) : undefined;
  if (crew && isOver(crew)) return `Its mission is ${crew.stage}. Its branch stays.`;
  if (crew && !domains.of(crew).some(({ workerId }) => workerId === worker.id))
    return "It is no longer part of the approved plan. Its branch stays.";
  return undefined;
}

/** A lead's builders come only from the plan that the person approved. */
export function outsideMissions<Spawn extends Operation<z.ZodType<{ type: string }>>>(
  crews: Crews,
  spawn: Spawn,
): Spawn {
  return {
    ...spawn,
    handle(input, caller, ready) {
      if (input.type === "builder" && crews.ledBy(caller.agent))
        throw new OverseerError("refused", "A crew's builders start from its approved plan. Call `plan`.");
      return spawn.handle(input, caller, ready);
    },
  };
}
