import type { Agents } from "../agents/agents";
import { fenced } from "../base/text";
import type { Deliveries } from "../sessions/deliveries";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import { hasEnded, type Worker } from "./worker";
import type { Workers } from "./workers";
import type { Worktree, Worktrees } from "./worktrees/worktrees";

const NAMED_FILES = 30;
const HOW = {
  done: "is done",
  rejected: "did not pass",
  failed: "failed",
  interrupted: "was interrupted",
  cancelled: "was cancelled",
};

interface Needs {
  store: Store;
  sessions: Sessions;
  deliveries: Deliveries;
  agents: Agents;
  workers: Workers;
  worktrees: Worktrees;
}

/** What a worker's parent is told. */
export class Results {
  constructor(private readonly needs: Needs) {}

  reconcile(): undefined {
    const { store, workers } = this.needs;
    for (const worker of workers.where("reports_back AND NOT was_reported AND ended_at IS NOT NULL"))
      store.transaction(() => this.report(worker));
  }

  /** Tells the parent how it ended, unless it knows or has not asked to. */
  report(worker: Worker): void {
    const { workers, worktrees } = this.needs;
    const { state, result, reportsBack, wasReported } = worker;
    if (!reportsBack || wasReported || !hasEnded(state)) return;
    const worktree = worktrees.find(worker.id);
    const parts = [
      `${HOW[state]}. ${state === "done" ? "In its own words" : "Why"}:\n${fenced(result ?? "")}`,
      worktree?.status === "ready" && whereabouts(worktree, state === "done"),
      state === "rejected" &&
        "`tell` it how for three more rounds, or take it to the person. If you mend it yourself, `tell` it to call done.",
      (state === "failed" || state === "interrupted") && "`tell` has it carry on from where it was.",
    ];
    this.tellParent(worker, parts.filter(Boolean).join("\n\n"));
    workers.update(worker, { wasReported: true });
  }

  /** `news` ends a sentence that begins with the worker's name. */
  tellParent({ id, sessionId, parent }: Worker, news: string): void {
    const { sessions, deliveries, agents } = this.needs;
    const agent = agents.find(parent);
    const text = `Your worker ${sessions.get(sessionId).name} (${id}) ${news}`;
    if (agent) deliveries.enqueue({ sessionId: agents.ensureSession(agent).id, origin: "keeper", text, cardId: null });
  }
}

function whereabouts({ folder, branch, isCopy, audit, passedCommit, rounds }: Worktree, isDone: boolean): string {
  if (!isDone || !audit) return `Its work is in ${folder}, and has not passed an audit.`;
  const { summary, files, fileCount, leftToReview } = audit;
  const more = fileCount > NAMED_FILES ? [`and ${fileCount - NAMED_FILES} more`] : [];
  const place = isCopy ? `in its copy, ${folder}` : `commit ${passedCommit} on the branch ${branch}, in ${folder}`;
  return [
    `Overseer's own audit, in round ${rounds}:\n${fenced([summary, ...files.slice(0, NAMED_FILES), ...more].join("\n"))}`,
    fileCount > 0 && `The work is ${place}. Nothing is merged.`,
    leftToReview.length > 0 &&
      `The audit cannot judge these, so check them yourself:\n${fenced(leftToReview.join("\n"))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
