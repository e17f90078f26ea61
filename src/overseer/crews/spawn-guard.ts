import type { z } from "zod";
import { OverseerError } from "../base/errors";
import type { Operation } from "../base/operation";
import type { Crews } from "./crews";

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
