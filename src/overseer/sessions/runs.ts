import { BackendFailure } from "../backends/backend";
import { type Cancel, MINUTE_MS, SECOND_MS } from "../base/clock";
import { codeOf, messageOf } from "../base/errors";
import { digest } from "../base/ids";
import type { Log } from "../base/log";
import type { Store } from "../store/store";
import { EDITOR_BACKEND } from "./editor/editor-models";
import { type AnyRun, EditorRun, type EditorRunNeeds } from "./editor/editor-run";
import { describeFailure, type Failure, type Failures } from "./failures";
import { LiveTurn, type TurnNeeds } from "./live-turn";
import { isProviders } from "./remedies";
import { Run, type RunSpec, type RunSurroundings } from "./run";

// Starting proves little: a backend that fails every turn starts well each time.
const HEALTHY_AFTER_MS = 10 * MINUTE_MS;
const SAVE_GAP_MS = 30 * SECOND_MS;

interface Needs extends RunSurroundings, EditorRunNeeds, TurnNeeds {
  store: Store;
  log: Log;
  failures: Failures;
  /** A run became ready for work, or its process is gone. */
  onFree(): void;
}

interface Live {
  run: AnyRun;
  phase: "starting" | "ready" | "in-turn";
  unsentBriefing?: string | undefined;
  turn?: LiveTurn | undefined;
  isOver: boolean;
  ended?: Promise<void>;
}

/** Drives the live run of each managed session. A run that has been ended changes nothing, however late it speaks. */
export class Runs {
  private readonly live = new Map<string, Live>();
  private leftoversEnded: Promise<void> | undefined;

  constructor(private readonly needs: Needs) {}

  has(sessionId: string): boolean {
    return this.live.has(sessionId);
  }

  /** Starts the session if it has no run, replaces an idle run whose spec has changed, and gives it what is queued. */
  keep(sessionId: string, spec: RunSpec): void {
    const live = this.live.get(sessionId);
    if (live?.isOver) return;
    if (!live) this.start(sessionId, spec);
    else if (live.phase !== "in-turn" && JSON.stringify(live.run.spec) !== JSON.stringify(spec))
      void this.stop(sessionId);
    else if (live.phase === "ready") this.guard(live, () => this.takeTurn(live));
    else if (this.needs.sessions.get(sessionId).cancelAsked) live.turn?.cancel();
  }

  /** The text of the turn that is running, if one is. */
  async draftOf(sessionId: string) {
    return this.live.get(sessionId)?.turn?.record.draft();
  }

  async stop(sessionId: string): Promise<void> {
    const live = this.live.get(sessionId);
    if (live) await this.end(live, () => this.markEnded(sessionId));
  }

  async stopAll(): Promise<void> {
    await Promise.all([this.leftoversEnded, ...[...this.live.keys()].map((sessionId) => this.stop(sessionId))]);
  }

  /** Call once, before any run starts: whatever the last host had running is gone. */
  takeOver(): void {
    const { sessions, turns, processes, log } = this.needs;
    for (const session of sessions.where("origin = 'managed'")) {
      turns.cutShort(session.id);
      this.markEnded(session.id);
    }
    // Only new runs wait for this, since the rest of the takeover need not.
    this.leftoversEnded = processes.endLeftovers().catch((error: unknown) => log("error", messageOf(error)));
  }

  sessionWith(credential: string): string | undefined {
    const holds = ({ run, isOver }: Live) => !isOver && digest(run.credential) === digest(credential);
    return [...this.live.values()].find(holds)?.run.sessionId;
  }

  /** A session that has failed keeps showing what is wrong until it is known to be mended. */
  private markEnded(sessionId: string): void {
    const { sessions } = this.needs;
    if (sessions.get(sessionId).retryAt === null) sessions.update(sessionId, { state: "ended" });
  }

  private start(sessionId: string, spec: RunSpec): void {
    const run = new (spec.backend === EDITOR_BACKEND ? EditorRun : Run)(sessionId, spec, this.needs);
    const live: Live = { run, phase: "starting", isOver: false };
    this.live.set(sessionId, live);
    this.guard(live, () => this.open(live));
  }

  private async open(live: Live): Promise<void> {
    const { store, sessions, turns, failures, onFree } = this.needs;
    const { sessionId, spec } = live.run;
    // A full disk may have refused this when the last run ended.
    turns.cutShort(sessionId);
    const session = sessions.get(sessionId);
    // A resumed conversation keeps its first system prompt, so a changed job needs a fresh one.
    const specDigest = digest(JSON.stringify([spec.backend.label, spec.briefing]));
    const resume = session.specDigest === specDigest ? session.backendSession : null;
    if (session.retryAt === null) sessions.update(sessionId, { state: "starting" });
    await Promise.all([store.durable(), this.leftoversEnded]);
    const opened = await live.run.open(resume, session.conversationCostUsd);
    if (live.isOver) return;
    if (!opened.resumed) turns.write(sessionId, "briefing", spec.briefing);
    const openingOwed = session.openingOwed || !opened.resumed;
    const conversationCostUsd = opened.resumed ? undefined : 0;
    const model = opened.model ?? spec.model;
    sessions.update(sessionId, { backendSession: opened.id, specDigest, openingOwed, model, conversationCostUsd });
    failures.noteReady(sessionId);
    await store.durable();
    if (live.isOver) return;
    live.unsentBriefing = opened.briefed ? undefined : spec.briefing;
    live.phase = "ready";
    onFree();
    await this.staysUp(live);
  }

  private async staysUp(live: Live): Promise<void> {
    const { clock, sessions, failures } = this.needs;
    const { sessionId } = live.run;
    const cancel = clock.after(HEALTHY_AFTER_MS, () =>
      this.guard(live, async () => {
        const isHealthy = live.phase === "ready" && !live.isOver && sessions.get(sessionId).retryAt === null;
        if (isHealthy) failures.clear(sessionId, "It is running again.");
      }),
    );
    await live.run.died.finally(cancel);
  }

  private async takeTurn(live: Live): Promise<void> {
    const { store, sessions, turns, failures, onFree } = this.needs;
    const { sessionId } = live.run;
    const session = sessions.get(sessionId);
    if (failures.mustWait(session)) return;
    if (session.state !== "idle") failures.noteReady(sessionId);
    const prompt = turns.begin(sessionId, live.unsentBriefing);
    if (prompt === undefined) return;
    live.phase = "in-turn";
    await store.durable();
    if (live.isOver) return;
    const turn = new LiveTurn(live.run, this.needs);
    live.turn = turn;
    const outcome = await turn.take(prompt).catch(async (error: unknown) => {
      // The process is sound, and not every backend could carry the conversation on in another.
      if (!(error instanceof BackendFailure && isProviders(error.kind))) throw error;
      await turn.close();
      return describeFailure(error, false);
    });
    if (live.isOver) return;
    live.turn = undefined;
    await this.saveWhenPossible(live, () =>
      typeof outcome === "string"
        ? turns.finish(sessionId, outcome)
        : store.transaction(() => this.recordFailure(sessionId, outcome)),
    );
    if (live.isOver) return;
    live.phase = "ready";
    onFree();
  }

  /** A finished turn waits for room on the disk. Giving up on it would have the agent do it all again. */
  private async saveWhenPossible(live: Live, change: () => void): Promise<void> {
    const { store, clock, log } = this.needs;
    while (!live.isOver) {
      try {
        change();
        return await store.durable();
      } catch (error) {
        if (codeOf(error) !== "storage") throw error;
        log("warn", `A finished turn is waiting to be saved: ${messageOf(error)}`);
      }
      let cancel: Cancel = () => {};
      const waited = new Promise<void>((resolve) => {
        cancel = clock.after(SAVE_GAP_MS, resolve);
      });
      await Promise.race([waited, live.run.died]).finally(cancel);
    }
  }

  private recordFailure(sessionId: string, failure: Failure): void {
    const { turns, failures } = this.needs;
    turns.cutShort(sessionId);
    turns.write(sessionId, "notice", failure.detail);
    failures.record(sessionId, failure);
  }

  /** Any other failure ends the run. The keeper starts the next one when the wait is over. */
  private guard(live: Live, work: () => Promise<void>): void {
    const { sessions, failures } = this.needs;
    const { sessionId } = live.run;
    void work().catch(async (error: unknown) => {
      const { phase } = live;
      const failure = await describeFailure(error, phase !== "in-turn");
      await this.end(live, () => {
        // It was waiting for its provider, and that wait still holds.
        if (phase === "ready" && failures.mustWait(sessions.get(sessionId))) return;
        // A conversation that keeps killing the process that loads it is as good as lost.
        const isUnloadable = failure.kind === "other" && live.run.isResuming && failures.count(sessionId, "other") > 0;
        if (isUnloadable) sessions.update(sessionId, { backendSession: null });
        this.recordFailure(sessionId, phase === "ready" ? { ...failure, kind: "exited" } : failure);
      });
    });
  }

  private end(live: Live, recordWhy: () => void): Promise<void> {
    live.isOver = true;
    live.ended ??= this.wrapUp(live, recordWhy);
    return live.ended;
  }

  private async wrapUp({ run, turn }: Live, recordWhy: () => void): Promise<void> {
    const { store, turns, log, onFree } = this.needs;
    const record = async () => {
      store.transaction(() => {
        turns.cutShort(run.sessionId);
        recordWhy();
      });
      await store.durable();
    };
    const outcomes = await Promise.allSettled([turn?.close(), record(), run.end()]);
    this.live.delete(run.sessionId);
    const trouble = outcomes.find((outcome) => outcome.status === "rejected");
    // After trouble the keeper is not woken: with a failing disk it would start and end runs as fast as it could.
    if (trouble) log("error", `Could not record the end of a run: ${messageOf(trouble.reason)}`);
    else onFree();
  }
}
