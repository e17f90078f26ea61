import { readdirSync } from "node:fs";
import type { Facts } from "../facts";
import type { Fleet } from "../fleet/fleet";
import type { World } from "../world";
import { BrokenPromise } from "./broken";

/** Promise 5. */
export function checkNoTraceOrCost({ facts, processes }: World, fleet: Fleet, started: Facts["turns"]): void {
  const { repositories, project } = fleet;
  const [now, before] = [repositories?.traces() ?? [], repositories?.untouched ?? []];
  const [trace] = [
    ...readdirSync(project),
    ...now.filter((line) => !before.includes(line)),
    ...before.filter((line) => !now.includes(line)),
  ];
  if (trace) throw new BrokenPromise(5, `watching changed ${trace.split(" ")[0]} in a project`);
  if (!facts.isQuiet) return;
  if (started.length > 0) throw new BrokenPromise(5, `${started[0].payer} called a model in a quiet night`);
  if (processes.all().some(({ marker }) => marker)) throw new BrokenPromise(5, "a backend runs in a quiet night");
}
