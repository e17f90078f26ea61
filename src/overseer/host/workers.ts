import { homePaths } from "../base/home";
import { WorkerKeeping } from "../workers/keeping";
import { runSpecOf } from "../workers/run-spec";

type Needs = Omit<ConstructorParameters<typeof WorkerKeeping>[0], "specOf"> & { home: string };

export function wireWorkerKeeping(needs: Needs): WorkerKeeping {
  // No agent's id starts with a dot.
  const emptyFolder = homePaths(needs.home).agent(".workers");
  return new WorkerKeeping({
    ...needs,
    specOf: (worker) => runSpecOf(worker, needs.agents.get(worker.parent), needs.settings.read(), emptyFolder),
  });
}
