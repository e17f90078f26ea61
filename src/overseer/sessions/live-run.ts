import { BackendFailure } from "../backends/backend";
import { EDITOR_BACKEND } from "../backends/editor";
import { type Cancel, MINUTE_MS, SECOND_MS } from "../base/clock";
import { codeOf, messageOf } from "../base/errors";
import { digest } from "../base/ids";
import type { Log } from "../base/log";
import type { Store } from "../store/store";
import { type AnyRun, EditorRun, type EditorRunNeeds } from "./editor/editor-run";
import { describeFailure, type Failure, type Failures } from "./failures";
import { LiveTurn, type TurnNeeds } from "./live-turn";
import { isProviders } from "./remedies";
import { Run, type RunSpec, type RunSurroundings } from "./run";
import type { MayStartTurn, Session } from "./session";

// Starting proves little: a backend that fails every turn starts well each time.
const HEALTHY_AFTER_MS = 10 * MINUTE_MS;
const SAVE_GAP_MS = 30 * SECOND_MS;

export interface LiveRunNeeds extends RunSurroundings, EditorRunNeeds, TurnNeeds {
  store: Store;
  log: Log;
  failures: Failures;
  mayStartTurn: MayStartTurn;
  /** Read as each run starts. Unlike the rest of the briefing, a change in it restarts nothing. */
  briefingAdditionFor(session: Session): Promise<string>;
  /** A run became ready for work, or its process is gone. */
  onFree(): void;
}

/** Drives one run from its start to its end. Once it is over it changes nothing, however late it speaks. */
export class LiveRun {
  readonly run: AnyRun;
  turn: LiveTurn | undefined;
  phase: "starting" | "ready" | "in-turn" = "starting";
  isOver = false;
  private unsentBriefing: string | undefined;
  private ended: Promise<void> | undefined;

  constructor(
    sessionId: string,
    spec: RunSpec,
    private readonly needs: LiveRunNeeds,
    private readonly onGone: () => void,
  ) {
    this.run = new (spec.backend === EDITOR_BACKEND ? EditorRun : Run)(sessionId, spec, needs);
  }

  start(leftoversEnded: Promise<void> | undefined): void {
    this.guard(() => this.open(leftoversEnded));
  }

  /** Gives it what is queued, if anything is. */
  work(): void {
    this.guard(() => this.takeTurn());
  }

  private async open(leftoversEnded: Promise<void> | undefined): Promise<void> {
    const { store, clock, sessions, turns, failures, onFree } = this.needs;
    const { sessionId, spec } = this.run;
    // A full disk may have refused this when the last run ended.
    turns.cutShort(sessionId);
    const session = sessions.get(sessionId);
    // A resumed conversation keeps its first system prompt, so a changed job needs a fresh one.
    const specDigest = digest(JSON.stringify([spec.backend.label, spec.briefing]));
    const resume = session.specDigest === specDigest ? session.backendSession : null;
    if (session.retryAt === null) sessions.update(sessionId, { state: "starting" });
    const [addition] = await Promise.all([this.needs.briefingAdditionFor(session), store.durable(), leftoversEnded]);
    const briefing = addition ? `${spec.briefing}\n\n${addition}` : spec.briefing;
    const opened = await this.run.open(resume, session.conversationCostUsd, briefing);
    if (this.isOver) return;
    this.needs.preambles.noteLoss(session, opened.resumed ? "restart" : "new");
    if (!opened.resumed) turns.write(sessionId, "briefing", briefing);
    const openingOwed = session.openingOwed || !opened.resumed;
    const conversationCostUsd = opened.resumed ? undefined : 0;
    const model = opened.model ?? spec.model;
    const activeAt = clock.now();
    const conversationSince = (opened.resumed ? session.conversationSince : null) ?? activeAt;
    const conversation = { backendSession: opened.id, conversationCostUsd, conversationSince };
    sessions.update(sessionId, { ...conversation, specDigest, openingOwed, model, activeAt });
    failures.noteReady(sessionId);
    await store.durable();
    if (this.isOver) return;
    this.unsentBriefing = opened.briefed ? undefined : briefing;
    this.phase = "ready";
    onFree();
    await this.staysUp();
  }

  private async staysUp(): Promise<void> {
    const { clock, sessions, failures } = this.needs;
    const { sessionId } = this.run;
    const cancel = clock.after(HEALTHY_AFTER_MS, () =>
      this.guard(async () => {
        const isHealthy = this.phase === "ready" && !this.isOver && sessions.get(sessionId).retryAt === null;
        if (isHealthy) failures.clear(sessionId, "It is running again.");
      }),
    );
    await this.run.died.finally(cancel);
  }

  private async takeTurn(): Promise<void> {
    const { store, clock, sessions, turns, failures, onFree } = this.needs;
    const { sessionId } = this.run;
    const session = sessions.get(sessionId);
    if (failures.mustWait(session)) return;
    if (session.state !== "idle") failures.noteReady(sessionId);
    if (this.needs.mayStartTurn(session).whyNot) return;
    const prompt = turns.begin(sessionId, this.unsentBriefing);
    if (prompt === undefined) return;
    this.phase = "in-turn";
    await store.durable();
    const { folder, readOnly } = this.run.spec;
    if (!readOnly) await this.needs.following.beforeTurn(sessionId, folder, turns.isForPerson(sessionId));
    if (this.run.spec.worksLong) await this.needs.background?.follow(this.run.id, sessionId);
    if (this.run.wasCompactedWhileIdle) this.needs.preambles.noteLoss(session, "compaction");
    const preamble = await this.needs.preambles.preambleFor(session);
    if (this.isOver) return;
    const turn = new LiveTurn(this.run, this.needs);
    this.turn = turn;
    const outcome = await turn.take(prompt, preamble).catch(async (error: unknown) => {
      // The process is sound, and not every backend could carry the conversation on in another.
      if (!(error instanceof BackendFailure && isProviders(error.kind))) throw error;
      await turn.close();
      return describeFailure(error, false);
    });
    if (this.isOver) return;
    this.turn = undefined;
    await this.saveWhenPossible(() =>
      store.transaction(() => {
        if (typeof outcome !== "string") this.recordFailure(sessionId, outcome);
        else if (turn.stoppedBecause) turns.interrupt(sessionId, outcome, turn.stoppedBecause);
        else if (turn.gaveWay) turns.giveWay(sessionId, outcome);
        else turns.finish(sessionId, outcome);
        sessions.update(sessionId, { activeAt: clock.now() });
        this.needs.following.endTurn(sessionId);
      }),
    );
    if (this.isOver) return;
    this.phase = "ready";
    onFree();
  }

  /** A finished turn waits for room on the disk. Giving up on it would have the agent do it all again. */
  private async saveWhenPossible(change: () => void): Promise<void> {
    const { store, clock, log } = this.needs;
    while (!this.isOver) {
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
      await Promise.race([waited, this.run.died]).finally(cancel);
    }
  }

  private recordFailure(sessionId: string, failure: Failure): void {
    const { turns, failures } = this.needs;
    turns.cutShort(sessionId);
    turns.write(sessionId, "notice", failure.detail);
    failures.record(sessionId, failure);
  }

  /** Any other failure ends the run. The keeper starts the next one when the wait is over. */
  private guard(work: () => Promise<void>): void {
    const { sessions, failures } = this.needs;
    const { sessionId } = this.run;
    void work().catch(async (error: unknown) => {
      const { phase } = this;
      const failure = await describeFailure(error, phase !== "in-turn");
      await this.end(() => {
        // It was waiting for its provider, and that wait still holds.
        if (phase === "ready" && failures.mustWait(sessions.get(sessionId))) return;
        const isDead = phase === "starting" && failure.kind === "other";
        // A conversation that keeps killing the process that loads it is as good as lost.
        const isUnloadable = isDead && this.run.isResuming && failures.count(sessionId, "dead") > 0;
        if (isUnloadable) sessions.update(sessionId, { backendSession: null });
        this.recordFailure(sessionId, {
          ...failure,
          kind: phase === "ready" ? "exited" : isDead ? "dead" : failure.kind,
        });
      });
    });
  }

  end(recordWhy: () => void): Promise<void> {
    this.isOver = true;
    this.ended ??= this.wrapUp(recordWhy);
    return this.ended;
  }

  private async wrapUp(recordWhy: () => void): Promise<void> {
    const { store, turns, log, onFree } = this.needs;
    const { run, turn } = this;
    const record = async () => {
      store.transaction(() => {
        turns.cutShort(run.sessionId);
        recordWhy();
      });
      await store.durable();
    };
    const outcomes = await Promise.allSettled([turn?.close(), record(), run.end()]);
    this.onGone();
    const trouble = outcomes.find((outcome) => outcome.status === "rejected");
    // After trouble the keeper is not woken: with a failing disk it would start and end runs as fast as it could.
    if (trouble) log("error", `Could not record the end of a run: ${messageOf(trouble.reason)}`);
    else onFree();
  }
}
