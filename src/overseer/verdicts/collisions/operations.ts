import { z } from "zod";
import { nothing } from "../../base/fields";
import { type Caller, EVERYONE, operation } from "../../base/operation";
import { collision } from "./collision";
import type { CollisionRecords } from "./records";
import { collisionText } from "./wording";

interface Needs {
  collisionRecords: CollisionRecords;
  watchers: { mayShow(caller: Caller, origin: { sessionId: string }): boolean };
}

export function collisionOperations({ collisionRecords, watchers }: Needs) {
  return {
    "collisions.list": operation({
      tool: "collisions",
      description: "Lists the pairs of live sessions that change the same files or would conflict on merge.",
      callers: EVERYONE,
      input: nothing,
      output: z.object({ items: z.array(collision.extend({ text: z.string() })) }),
      handle: (_input, caller) => ({
        items: [...collisionRecords.byProject().values()]
          .flat()
          .filter(({ sessions }) => sessions.every(({ id }) => watchers.mayShow(caller, { sessionId: id })))
          .map((each) => ({ ...each, text: collisionText(each) })),
      }),
    }),
  };
}
