import type { Sandboxes } from "../agents/sandboxes";
import { homePaths } from "../base/home";
import { WorkerKeeping } from "../workers/keeping";
import { runSpecOf } from "../workers/run-spec";

type Needs = Omit<ConstructorParameters<typeof WorkerKeeping>[0], "specOf"> & { home: string; sandboxes: Sandboxes };

export function wireWorkerKeeping(needs: Needs): WorkerKeeping {
  // No agent's id starts with a dot.
  const emptyFolder = homePaths(needs.home).agent(".workers");
  return new WorkerKeeping({ ...needs, specOf: (worker) => runSpecOf({ ...needs, emptyFolder }, worker) });
}
