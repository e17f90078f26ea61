import { z } from "zod";
import type { Agents } from "../agents/agents";
import { OverseerError } from "../base/errors";
import { id, nothing, writtenText } from "../base/fields";
import { AGENTS, type Caller, operation } from "../base/operation";
import { clipMiddle, oneLine } from "../base/text";
import type { Canceller } from "../sessions/cancelling";
import { IS_SPAWNED } from "./limits";
import type { Results } from "./results";
import { parentOf } from "./spawn-tool";
import type { Spawning } from "./spawning";
import { type ViewNeeds, viewOf, workerView } from "./view";
import { IS_ACTIVE } from "./worker";
import type { Workers } from "./workers";

const LISTED = 20;
const RESULT_LENGTH = 1000;

interface Needs extends ViewNeeds {
  agents: Agents;
  workers: Workers;
  spawning: Spawning;
  results: Results;
}

const ownWorker = (workers: Workers, workerId: string, { agent = "" }: Caller) =>
  workers.where(`id = ? AND parent = ? AND ${IS_SPAWNED}`, [workerId, agent])[0];

export function cancelWorker(workers: Workers): Canceller {
  return (workerId, caller, why) => {
    const worker = ownWorker(workers, workerId, caller);
    if (!worker) return false;
    if (worker.endedAt !== null)
      throw new OverseerError("refused", `id: ${workerId} has already ended (${worker.state}).`);
    workers.end(worker, { state: "cancelled", result: why ?? "Its agent cancelled it." });
    workers.update(worker, { wasReported: true });
    return true;
  };
}

/** What an agent does with the workers that it has started. */
export function parentTools(needs: Needs) {
  const { agents, workers, spawning, results } = needs;
  const isListedFor = (agentId: string | undefined) => agentId !== undefined;
  return {
    "workers.tell": operation({
      tool: "tell",
      toolEffect: "runs",
      description: "Tells a worker of yours something. A running one reads it at once, and an ended one carries on.",
      callers: AGENTS,
      isListedFor,
      input: z.strictObject({ id, text: writtenText }),
      output: z.object({ next: z.string() }),
      handle(input, caller) {
        const worker = ownWorker(workers, input.id, caller);
        if (!worker)
          throw new OverseerError(
            "not-found",
            `id: you have no worker "${oneLine(input.id, 80)}". \`helpers\` lists them.`,
          );
        results.report(worker);
        spawning.tell(worker, "Your agent", input.text);
        return { next: "Its result will come as a message." };
      },
    }),

    "workers.helpers": operation({
      tool: "helpers",
      description: "Lists your workers: what each is doing and last reported, and how the latest ended.",
      callers: AGENTS,
      isListedFor,
      input: nothing,
      output: z.object({
        workers: z.array(
          workerView
            .pick({ id: true, name: true, job: true, state: true, status: true, progress: true, result: true })
            .extend({ ...workerView.pick({ folder: true, branch: true }).shape, audit: z.string().optional() }),
        ),
      }),
      handle(_input, caller) {
        const own = `parent = ? AND ${IS_SPAWNED} ORDER BY ${IS_ACTIVE} DESC, changed_at DESC, seq DESC LIMIT ?`;
        const views = workers.where(own, [parentOf(agents, caller).id, LISTED]).map((each) => viewOf(needs, each));
        return {
          workers: views.map(({ audit, result, ...view }) => ({
            ...view,
            result: result && clipMiddle(result, RESULT_LENGTH),
            audit: audit?.summary,
          })),
        };
      },
    }),
  };
}
