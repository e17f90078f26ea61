import { existsSync } from "node:fs";
import { type Clock, DAY_MS } from "../../base/clock";
import { codeOf, messageOf } from "../../base/errors";
import type { Log } from "../../base/log";
import { type DueAt, earliest } from "../../base/reconcile";
import { KEEPER } from "../../ledger/ledger";
import type { ProjectAudits } from "../../verdicts/projects";
import { IS_ACTIVE, type Worker } from "../worker";
import { permissionOf } from "./commands";
import { discard, requireRemovable, save } from "./git";
import { prepare } from "./preparing";
import type { RoundNeeds, Rounds } from "./rounds";
import type { Worktree } from "./worktrees";

const KEPT_MS = 7 * DAY_MS;
const DOING = { preparing: "Its worktree is being prepared", auditing: "Being audited", held: "Passed its audit" };

interface Needs extends RoundNeeds {
  clock: Clock;
  log: Log;
  projectAudits: ProjectAudits;
  rounds: Rounds;
  whyStopped(worker: Worker): string | undefined;
  onFree(): void;
}

/** Does the slow work on each worktree, one thing at a time: making it, auditing it, and removing it. */
export class WorktreeKeeping {
  private readonly jobs = new Map<string, { state: string; stop: AbortController; ended: Promise<void> }>();
  private isStopped = false;

  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { workers, worktrees } = this.needs;
    const isWanted = `status <> 'absent' OR card_id IS NOT NULL OR id IN (SELECT id FROM workers WHERE ${IS_ACTIVE})`;
    return earliest(
      worktrees.where(isWanted).map((worktree) => {
        const worker = workers.find(worktree.id);
        return worker?.endedAt === null ? this.advance(worker, worktree) : this.retire(worker, worktree);
      }),
    );
  }

  async stopAll(): Promise<void> {
    this.isStopped = true;
    for (const { stop } of this.jobs.values()) stop.abort();
    await Promise.all([...this.jobs.values()].map(({ ended }) => ended));
  }

  private advance(worker: Worker, worktree: Worktree): undefined {
    const { sessions, projectAudits, workers, rounds, whyStopped } = this.needs;
    const { id, sessionId, state, isCleared, progress } = worker;
    const job = this.jobs.get(id);
    const untrusted = projectAudits.isTrusted(worktree.source) ? undefined : "Its workspace is not trusted.";
    const whyNot = whyStopped(worker) ?? untrusted;
    if (job && (whyNot || job.state !== state)) job.stop.abort();
    if (state !== "preparing" && state !== "auditing" && state !== "held")
      return void sessions.update(sessionId, { status: progress });
    // Nothing may change the tree while it is judged.
    if (!isCleared) return;
    const permission = state === "held" || job ? "allowed" : permissionOf(this.needs, worker, worktree);
    if (permission === "refused")
      return void workers.end(worker, { state: "failed", result: "The person did not allow its commands." });
    const waits = permission === "waiting";
    sessions.update(sessionId, {
      state: waits ? "asking" : state === "preparing" ? "starting" : "idle",
      status: waits ? "Waits for you to allow its commands" : (whyNot ?? DOING[state]),
    });
    if (job || whyNot || waits || state === "held") return;
    this.start(id, state, async (signal) => {
      const isCurrent = () => !signal.aborted && workers.find(id)?.state === state;
      try {
        if (state === "auditing") return await rounds.audit(worker, worktree, signal);
        if (worktree.status !== "ready" || !existsSync(worktree.folder))
          await prepare(this.needs, worker, worktree, signal);
        if (isCurrent()) workers.moveTo(worker, "running");
      } catch (error) {
        if (codeOf(error) === "storage") throw error;
        const what = state === "auditing" ? "Its work could not be judged" : "Its worktree could not be prepared";
        if (isCurrent()) workers.end(worker, { state: "failed", result: `${what}. ${messageOf(error)}` });
      }
    });
  }

  private retire(worker: Worker | undefined, worktree: Worktree): DueAt {
    const { store, clock, cards, ledger, worktrees } = this.needs;
    const { id, folder, branch, status, whyKept, keptAt } = worktree;
    cards.withdraw(cards.find(worktree.cardId ?? ""), "Its worker has ended.");
    worktrees.update(worktree, { cardId: null });
    this.jobs.get(id)?.stop.abort();
    if (this.jobs.has(id) || status === "absent") return undefined;
    const dueAt = Math.max(status === "ready" ? (worker?.endedAt ?? 0) + KEPT_MS : 0, keptAt + DAY_MS);
    if (clock.now() < dueAt) return dueAt;
    const record = (action: string, reason: string) =>
      ledger.record({ actor: KEEPER, action, summary: folder, reason });
    return this.start(id, "ended", async () => {
      try {
        if (status === "ready" && existsSync(folder)) await this.saveForRemoval(worker, worktree);
        // After a crash, a half-removed folder must not be taken for work.
        worktrees.update(worktree, { status: "partial" });
        await store.durable();
        await discard(worktree);
      } catch (error) {
        if (whyKept === null) record("worktree.kept", messageOf(error));
        return worktrees.update(worktree, { whyKept: messageOf(error), keptAt: clock.now() });
      }
      worktrees.update(worktree, { status: "absent", port: null, whyKept: null });
      if (status === "ready")
        record("worktree.removed", worktree.isCopy ? "It was unchanged." : `${branch} has its work.`);
    });
  }

  private async saveForRemoval(worker: Worker | undefined, worktree: Worktree): Promise<void> {
    const { sessions, worktrees } = this.needs;
    const saved = await save(worktree, "Save work that has not passed an audit");
    // Its branch has moved past what was judged.
    if (worktree.passedCommit && saved !== worktree.passedCommit) {
      worktrees.update(worktree, { passedCommit: null });
      if (worker) sessions.update(worker.sessionId, { verdict: null, verdictDetail: null });
    }
    await requireRemovable(worktree, saved);
  }

  private start(id: string, state: string, work: (signal: AbortSignal) => Promise<void>): undefined {
    const { store, log, onFree } = this.needs;
    if (this.isStopped) return;
    const stop = new AbortController();
    const ended = store
      .durable()
      .then(() => work(stop.signal))
      .finally(() => this.jobs.delete(id))
      // After trouble the keeper is not woken, or a failing disk would have it try as fast as it could.
      .then(onFree, (error: unknown) => log("error", `The worktree of ${id} waits: ${messageOf(error)}`));
    this.jobs.set(id, { state, stop, ended });
  }
}
