import { isDeepStrictEqual } from "node:util";
import type { Interject, PermissionRequest, TurnListener, TurnUsage } from "../backends/backend";
import type { Cancel, Clock } from "../base/clock";
import type { AnyRun } from "./editor/editor-run";
import { type PermissionPolicy, policyAllows } from "./permission-policy";
import type { PermissionRequests } from "./permission-requests";
import type { Preamble, Preambles } from "./preamble";
import { type PromptParts, promptText } from "./prompt-text";
import type { Sessions } from "./sessions";
import { Silence, STOPPED_AFTER_MINUTES } from "./silence";
import { COMPACTED } from "./transcript";
import { TurnPreambles } from "./turn-preambles";
import { TurnRecord } from "./turn-record";
import type { Turns } from "./turns";

const UNREPORTED: TurnUsage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: null };
// Some backends give the cost just before they end the turn, and a finished turn must not be taken again.
const FINISHING_MS = 250;

export interface TurnNeeds {
  clock: Clock;
  sessions: Sessions;
  turns: Turns;
  permissionRequests: PermissionRequests;
  preambles: Preambles;
  recordUsage(sessionId: string, usage: TurnUsage): void;
  /** Why a turn that has used this much must not go on, if it must not. */
  whyStopTurn(sessionId: string, soFar: TurnUsage): string | undefined;
  onTranscript(): void;
  /** The audit's view of a session that may write. */
  following: {
    beforeTurn(sessionId: string, folder: string, isForPerson: boolean): Promise<void>;
    noteEdits(sessionId: string, paths: string[], folder: string): void;
    endTurn(sessionId: string): void;
  };
}

/** One turn as it happens: what the agent says, asks and uses. Once closed it changes nothing but what was spent. */
export class LiveTurn implements TurnListener {
  readonly record: TurnRecord;
  private readonly silence: Silence;
  private readonly preambles: TurnPreambles;
  private arrived = false;
  private closed = false;
  private isCounted = false;
  private openRequests = 0;
  private runningTools = 0;
  private isCancelled = false;
  private soFar = UNREPORTED;
  private forgetStop: Cancel | undefined;
  /** Why it was stopped at a cap. Unset again if it finished all the same. */
  stoppedBecause: string | undefined;
  /** It was stopped for a message from the person. Unset again if it finished all the same. */
  gaveWay = false;
  private mustGiveWay = false;
  /** Unlike the rest of a run's spec, a change in this holds at once. */
  policy: PermissionPolicy;

  constructor(
    private readonly run: AnyRun,
    private readonly needs: TurnNeeds,
  ) {
    this.policy = run.spec;
    this.record = new TurnRecord((kind, text) => needs.turns.write(run.sessionId, kind, text));
    this.preambles = new TurnPreambles(needs.preambles, (text) => needs.turns.write(run.sessionId, "prompt", text));
    this.silence = new Silence(needs.clock, {
      onStalled: (isStalled) => needs.sessions.update(run.sessionId, { state: isStalled ? "stalled" : "working" }),
      onTooLong: () => run.giveUp(`was silent for ${STOPPED_AFTER_MINUTES} minutes in the middle of a turn`),
    });
  }

  /** Resolves to everything that the agent said. */
  async take(parts: PromptParts, preamble: Preamble): Promise<string> {
    const { run, needs } = this;
    const prompt = promptText(parts, preamble.text);
    this.preambles.give(preamble);
    needs.turns.write(run.sessionId, "prompt", prompt);
    this.silence.restart("model");
    const { stopReason } = await run.prompt(prompt, this);
    // A backend drops a prompt that it refused, and may drop one that failed or that it never began.
    if (stopReason === "end_turn" || (this.arrived && stopReason !== "refusal")) this.preambles.accept();
    if (!this.isCounted) needs.recordUsage(run.sessionId, UNREPORTED);
    if (stopReason === "end_turn") this.stoppedBecause = undefined;
    if (stopReason === "end_turn") this.gaveWay = false;
    if (stopReason !== "end_turn" && !this.isCancelled) this.record.addNotice(`The turn ended early (${stopReason}).`);
    return this.close();
  }

  cancel(): void {
    if (this.closed || this.isCancelled) return;
    this.isCancelled = true;
    this.run.cancel();
  }

  /** Ends the turn at its next step: a tool that is running finishes first, and one that waits for a yes does not. */
  giveWayIf(isWanted: boolean): void {
    this.mustGiveWay = isWanted;
    const isBetweenSteps = this.runningTools <= this.openRequests;
    if (!isWanted || !isBetweenSteps || this.closed || this.isCancelled) return;
    this.gaveWay = true;
    this.cancel();
  }

  stopIfOverCap(): void {
    const why = () => (this.isCancelled ? undefined : this.needs.whyStopTurn(this.run.sessionId, this.soFar));
    if (this.closed || this.forgetStop || !why()) return;
    this.forgetStop = this.needs.clock.after(FINISHING_MS, () => {
      this.forgetStop = undefined;
      this.stoppedBecause = why();
      if (this.stoppedBecause) this.cancel();
    });
  }

  close(): Promise<string> {
    this.closed = true;
    this.forgetStop?.();
    this.silence.stop();
    return this.record.finish();
  }

  onActivity(): void {
    if (this.closed) return;
    this.silence.restart(this.openRequests > 0 ? "person" : this.runningTools > 0 ? "tool" : "model");
    if (!this.arrived) this.needs.turns.noteArrival(this.run.sessionId);
    this.arrived = true;
  }

  onText(text: string): void {
    if (this.closed) return;
    this.onActivity();
    this.record.addText(text);
    this.needs.onTranscript();
  }

  onToolCall(title: string): void {
    this.runningTools++;
    this.preambles.noteWork();
    this.onActivity();
    if (!this.closed) this.record.addToolCall(title);
  }

  onToolCallEnd(): void {
    this.runningTools--;
    this.onActivity();
    this.giveWayIf(this.mustGiveWay);
  }

  onEdit(paths: string[]): void {
    if (!this.closed) this.needs.following.noteEdits(this.run.sessionId, paths, this.run.spec.folder);
  }

  onCompaction(interject?: Interject): void {
    this.onActivity();
    if (this.closed) return;
    this.record.addNotice(COMPACTED);
    const session = this.needs.sessions.get(this.run.sessionId);
    // A failure leaves it owed.
    this.preambles.afterCompaction(session, this.isCancelled ? undefined : interject).catch(() => {});
  }

  onUsageSoFar(usage: TurnUsage): void {
    if (isDeepStrictEqual(usage, this.soFar)) return;
    this.soFar = usage;
    this.stopIfOverCap();
  }

  /** A turn that failed with nothing to report was not paid for, and must not make the day's cost unknown. */
  onUsage(reported: TurnUsage): void {
    // A backend may report nothing for a cancelled turn, which would then be taken again and again.
    const seen = this.stoppedBecause ? this.soFar.inputTokens + this.soFar.outputTokens : 0;
    const usage = { ...reported, inputTokens: Math.max(reported.inputTokens, seen - reported.outputTokens) };
    this.soFar = UNREPORTED;
    if (usage.inputTokens + usage.outputTokens + usage.cachedTokens === 0 && usage.costUsd === null) return;
    this.isCounted = true;
    this.needs.recordUsage(this.run.sessionId, usage);
  }

  async onPermission(request: PermissionRequest): Promise<number | undefined> {
    if (this.run.spec.isUnattended) return undefined;
    this.openRequests++;
    try {
      this.onActivity();
      const isCurrent = () => !this.closed && !this.isCancelled;
      if (isCurrent() && request.allowOnce !== undefined && policyAllows(this.policy, request))
        return request.allowOnce;
      return await this.needs.permissionRequests.ask(this.run.sessionId, request, isCurrent);
    } finally {
      this.openRequests--;
      this.onActivity();
    }
  }
}
