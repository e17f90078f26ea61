import { z } from "zod";
import { sessionState } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Usage } from "../spend/usage";
import { type Worker, workerRow } from "./worker";
import { keptAudit, type Worktrees, workerContract } from "./worktrees/worktrees";

/** A worker as the person and its parent see it. */
export const workerView = workerRow
  .pick({ id: true, sessionId: true, parent: true, backend: true, model: true, state: true, progress: true })
  .extend(workerRow.pick({ result: true, createdAt: true, endedAt: true }).shape)
  .extend({
    name: z.string(),
    type: z.string(),
    /** The start of it. */
    job: z.string(),
    sessionState,
    /** What it is doing or waiting for. */
    status: z.string().nullable(),
    /** Null once its worktree is removed. */
    folder: z.string().nullable(),
    branch: z.string().nullable(),
    port: z.int().nullable(),
    contract: workerContract.nullable(),
    rounds: z.int(),
    audit: keptAudit.nullable(),
    passedCommit: z.string().nullable(),
    whyKept: z.string().nullable(),
    spent: z.object({ dollars: z.number(), tokens: z.number() }),
  });
export type WorkerView = z.infer<typeof workerView>;

export interface ViewNeeds {
  sessions: Sessions;
  usage: Usage;
  worktrees: Worktrees;
}

export function viewOf({ sessions, usage, worktrees }: ViewNeeds, worker: Worker): WorkerView {
  const { name, subject, state, status, detail } = sessions.get(worker.sessionId);
  const worktree = worktrees.find(worker.id);
  const {
    port = null,
    contract = null,
    rounds = 0,
    audit = null,
    passedCommit = null,
    whyKept = null,
  } = worktree ?? {};
  return {
    ...{ ...worker, name, type: worker.purpose, job: subject ?? "", sessionState: state },
    ...{ port, contract, rounds, passedCommit, whyKept, spent: usage.amountsOf([worker.sessionId]) },
    // A pass says nothing of work that has been taken up again.
    audit: passedCommit || audit?.status === "rejected" ? audit : null,
    status: worker.endedAt === null ? (detail ?? status) : null,
    folder: worktree?.status === "absent" ? null : worker.folder,
    branch: worktree?.base && !worktree.isCopy ? worktree.branch : null,
  };
}
