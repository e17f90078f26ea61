import { z } from "zod";
import type { Agents } from "../agents/agents";
import { OverseerError } from "../base/errors";
import { id, nothing, pageBySeq, pageOf, pageSize, words } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import { oneLine } from "../base/text";
import { IS_SPAWNED } from "./limits";
import type { Results } from "./results";
import type { Spawning } from "./spawning";
import { type ViewNeeds, viewOf, workerView } from "./view";
import type { Worker } from "./worker";
import type { Workers } from "./workers";

interface Needs extends ViewNeeds {
  agents: Agents;
  workers: Workers;
  spawning: Spawning;
  results: Results;
}

const HAS_SESSION = "session_id IN (SELECT id FROM sessions)";

/** What the person does with the workers that agents have started. */
export function workerOperations(needs: Needs) {
  const { agents, workers, spawning, results } = needs;

  function named(given: string): Worker {
    const isNamed = "session_id IN (SELECT id FROM sessions WHERE ?1 IN (id, key, name))";
    const [worker] = workers.where(`${IS_SPAWNED} AND ${isNamed} ORDER BY ended_at IS NULL DESC, seq DESC`, [given]);
    if (worker) return worker;
    throw new OverseerError("not-found", `worker: there is no worker "${oneLine(given, 80)}".`);
  }

  return {
    "workers.list": operation({
      description: "Lists the workers that agents have started, or one agent's, newest first.",
      callers: PERSON,
      input: z.strictObject({ agent: id.optional(), after: z.int().optional(), limit: pageSize }),
      output: pageOf(workerView.extend({ seq: z.int() }), z.int()),
      handle({ agent, after = Number.MAX_SAFE_INTEGER, limit }) {
        const listed = workers.where(
          `${IS_SPAWNED} AND ${HAS_SESSION} AND seq < ? AND parent = coalesce(?, parent) ORDER BY seq DESC LIMIT ?`,
          [after, agent ? agents.get(agent).id : null, limit],
        );
        return pageBySeq(
          listed.map((each) => ({ ...viewOf(needs, each), seq: each.seq })),
          limit,
        );
      },
    }),

    "workers.send": operation({
      description: "Tells a worker something, or has one that ended carry on.",
      callers: PERSON,
      input: z.strictObject({ worker: id, text: words }),
      output: nothing,
      handle(input) {
        const worker = named(input.worker);
        results.report(worker);
        spawning.tell(worker, "The person", input.text);
        return {};
      },
    }),

    "workers.cancel": operation({
      description: "Stops a worker and tells its agent. Its folder and branch stay.",
      callers: PERSON,
      input: z.strictObject({ worker: id }),
      output: nothing,
      handle(input) {
        const worker = named(input.worker);
        if (worker.endedAt !== null)
          throw new OverseerError("refused", `worker: it has already ended (${worker.state}).`);
        workers.end(worker, { state: "cancelled", result: "The person stopped it." });
        return {};
      },
    }),
  };
}
