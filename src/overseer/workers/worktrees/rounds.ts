import { noticeOf } from "../../audit/notice";
import type { Verdict } from "../../audit/verdict";
import { LIMITS } from "../../base/limits";
import { clipMiddle, fenced, fill, oneLine } from "../../base/text";
import { KEEPER, type Ledger } from "../../ledger/ledger";
import type { Deliveries } from "../../sessions/deliveries";
import { summaryOf } from "../../verdicts/asked-audits";
import type { Auditor } from "../../verdicts/auditor";
import rejected from "../prompts/rejected.md";
import type { Worker } from "../worker";
import type { Workers } from "../workers";
import { type CommandNeeds, commandSettingOf } from "./commands";
import { commit, removeUnstaged, stage } from "./git";
import type { Worktree } from "./worktrees";

export const MOST_ROUNDS = 3;
const KEPT_FILES = 200;
const NOT_AS_JUDGED =
  "What was judged cannot be saved to your branch. Either files changed during the audit, or there is uncommitted work in a submodule or a nested repository.";

export interface RoundNeeds extends CommandNeeds {
  ledger: Ledger;
  deliveries: Deliveries;
  auditor: Auditor;
  workers: Workers;
}

/** The audit of what a worker calls done, and its way back to the worker. */
export class Rounds {
  constructor(private readonly needs: RoundNeeds) {}

  async audit(worker: Worker, worktree: Worktree, signal: AbortSignal): Promise<void> {
    const { store, sessions, auditor, workers } = this.needs;
    const { name } = sessions.get(worker.sessionId);
    const setting = await commandSettingOf(this.needs, worker, worktree);
    const tree = await stage(worktree);
    const verdict = await auditor.audit({
      ...{ ...setting, signal, repo: worktree.folder, base: worktree.base ?? undefined, runCommands: true },
      contract: { ...worktree.contract, worker: name },
    });
    const isCurrent = () => !signal.aborted && workers.find(worker.id)?.state === "auditing";
    if (!isCurrent()) return;
    // What the commands left behind would be held against the worker in the next round.
    if (verdict.treeAfterCommands) await removeUnstaged(worktree);
    const notice = verdict.status === "rejected" ? noticeOf(verdict) : verdict.tree === tree ? null : NOT_AS_JUDGED;
    const subject = oneLine(sessions.get(worker.sessionId).subject ?? name, 72);
    const passedCommit = notice ? null : await commit(worktree, `${subject}\n\n${summaryOf(verdict)}`, tree);
    if (isCurrent()) store.transaction(() => this.settle(worker, worktree, verdict, notice, passedCommit));
  }

  /**
   * Returns a worker's change to it with the proof, which is fenced. The last round ends it as `rejected` instead.
   * Give `base` when its worktree has taken in other work, which its audit must then leave out.
   */
  sendBack(worker: Worker, proof: string, { base }: { base?: string } = {}): void {
    const { store, sessions, deliveries, workers, worktrees } = this.needs;
    const rejections = (worktrees.find(worker.id)?.rejections ?? 0) + 1;
    const text = clipMiddle(proof, LIMITS.text);
    store.transaction(() => {
      worktrees.update(worker, { rejections, base, passedCommit: null });
      if (sessions.get(worker.sessionId).verdict !== "rejected")
        sessions.update(worker.sessionId, { verdict: null, verdictDetail: null });
      if (rejections >= MOST_ROUNDS) {
        workers.moveTo(worker, "auditing");
        return workers.end(worker, { state: "rejected", result: `It was rejected ${rejections} times.\n\n${text}` });
      }
      const message = fill(rejected, { round: `${rejections} of ${MOST_ROUNDS}`, proof: fenced(text) });
      deliveries.enqueue({ sessionId: worker.sessionId, origin: "keeper", text: message, cardId: null });
      workers.moveTo(worker, worktrees.find(worker.id)?.status === "ready" ? "running" : "preparing");
    });
  }

  private settle(
    worker: Worker,
    worktree: Worktree,
    verdict: Verdict,
    notice: string | null,
    passedCommit: string | null,
  ) {
    const { ledger, sessions, workers, worktrees } = this.needs;
    const { sessionId } = worker;
    const status = notice ? "rejected" : verdict.status;
    const summary = notice === NOT_AS_JUDGED ? "The audited tree could not be saved." : summaryOf(verdict);
    const files = verdict.files.slice(0, KEPT_FILES).map(({ path }) => path);
    const { tree, commands, leftToReview } = verdict;
    const audit = { status, tree, commands, leftToReview, summary, files, fileCount: verdict.files.length };
    worktrees.update(worktree, { audit, passedCommit, rounds: worktree.rounds + 1 });
    sessions.update(sessionId, { verdict: status, verdictDetail: summary });
    ledger.record({
      ...{ actor: KEEPER, action: notice ? "audit.rejected" : "audit.passed", summary: sessions.get(sessionId).name },
      ...{ detail: summary, reason: "It called done.", sessionId },
    });
    if (notice) this.sendBack(worker, notice);
    else if (worktree.holdsOnPass) workers.moveTo(worker, "held");
    else workers.end(worker, { state: "done", result: worker.result ?? "" });
  }
}
