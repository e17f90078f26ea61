import { z } from "zod";
import { OverseerError } from "../base/errors";
import { nothing, writtenText } from "../base/fields";
import { LIMITS } from "../base/limits";
import { operation, WORKER } from "../base/operation";
import { fenced, oneLine } from "../base/text";
import type { Deliveries } from "../sessions/deliveries";
import type { Results } from "./results";
import type { Workers } from "./workers";
import type { Worktrees } from "./worktrees/worktrees";

export const MOST_URGENT_UPDATES = 5;

interface Needs {
  deliveries: Deliveries;
  workers: Workers;
  worktrees: Worktrees;
  results: Results;
}

/** What a worker says to its parent. */
export function workerTools({ deliveries, workers, worktrees, results }: Needs) {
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
        const worker = workers.calling(caller);
        if (deliveries.queued(worker.sessionId).some(({ sentAt }) => sentAt === null))
          throw new OverseerError(
            "refused",
            "A message waits for you. End your turn to read it, and call done after that.",
          );
        if (!worktrees.find(worker.id)) {
          workers.end(worker, { state: "done", ...input });
          return { next: "End your turn." };
        }
        workers.moveTo(worker, "auditing", input);
        return { next: "End your turn, and change nothing more. Your folder is then audited." };
      },
    }),

    "workers.update": operation({
      tool: "update",
      description: "Tells your agent how it is going, while you carry on.",
      callers: WORKER,
      input: z.strictObject({
        text: writtenText,
        urgent: z.boolean().optional().describe("Wakes it now. Only for what it must act on before you are done."),
      }),
      output: nothing,
      handle({ text, urgent }, caller) {
        const worker = workers.calling(caller);
        const urgentUpdates = worker.urgentUpdates + (urgent ? 1 : 0);
        if (urgentUpdates > MOST_URGENT_UPDATES)
          throw new OverseerError(
            "refused",
            `urgent: ${MOST_URGENT_UPDATES} of yours are unanswered. Say the rest in done.`,
          );
        workers.update(worker, { progress: oneLine(text, LIMITS.title), urgentUpdates });
        if (urgent)
          results.tellParent(worker, `has urgent news, and carries on. \`tell\` answers it.\n${fenced(text)}`);
        return {};
      },
    }),
  };
}
