import { z } from "zod";
import { writtenText } from "../base/fields";
import { operation, WORKER } from "../base/operation";
import type { Workers } from "./workers";

/** The tool that every worker has. */
export function workerTools({ workers }: { workers: Workers }) {
  return {
    "workers.done": operation({
      tool: "done",
      description: "Ends your job. Call it once, last.",
      callers: WORKER,
      input: z.strictObject({
        result: writtenText,
        learned: writtenText.optional().describe("What the next worker should know, a line each, if anything."),
      }),
      output: z.object({ next: z.string() }),
      handle(input, caller) {
        workers.end(workers.calling(caller), { state: "done", ...input });
        return { next: "End your turn." };
      },
    }),
  };
}
