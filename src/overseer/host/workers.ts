import type { Changes } from "../api/changes";
import { homePaths } from "../base/home";
import type { Canceller } from "../sessions/cancelling";
import { WorkerKeeping } from "../workers/keeping";
import { cancelWorker } from "../workers/parent-tools";
import { Results } from "../workers/results";
import { runSpecOf } from "../workers/run-spec";
import { Spawning } from "../workers/spawning";
import { WorktreeKeeping } from "../workers/worktrees/keeping";
import { Rounds } from "../workers/worktrees/rounds";
import { Worktrees } from "../workers/worktrees/worktrees";

type NeedsOf<Class extends new (needs: never) => unknown> = ConstructorParameters<Class>[0];
type Needs = { changes: Changes; cancellers: Canceller[] } & Omit<
  NeedsOf<typeof WorkerKeeping> & NeedsOf<typeof WorktreeKeeping> & NeedsOf<typeof Spawning>,
  "specOf" | "worktrees" | "rounds" | "whyStopped" | "onFree"
>;

export function wireWorkers(given: Needs) {
  const needs = { ...given, worktrees: new Worktrees(given.store) };
  // No agent's id starts with a dot.
  const emptyFolder = homePaths(needs.home).agent(".workers");
  const workerKeeping = new WorkerKeeping({
    ...needs,
    specOf: (worker) => runSpecOf({ ...needs, emptyFolder }, worker),
  });
  const auditRounds = new Rounds(needs);
  needs.cancellers.push(cancelWorker(needs.workers));
  return {
    workerKeeping,
    auditRounds,
    worktrees: needs.worktrees,
    spawning: new Spawning(needs),
    results: new Results(needs),
    worktreeKeeping: new WorktreeKeeping({
      ...needs,
      rounds: auditRounds,
      whyStopped: (worker) => workerKeeping.whyStopped(worker),
      onFree: () => needs.changes.announce(["runs"]),
    }),
  };
}
