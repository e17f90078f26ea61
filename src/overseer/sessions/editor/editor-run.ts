import {
  BackendFailure,
  type OpenedSession,
  type TurnListener,
  type TurnResult,
  type TurnUsage,
} from "../../backends/backend";
import { EDITOR_BACKEND } from "../../backends/editor";
import { SECOND_MS } from "../../base/clock";
import { newId, newSecret } from "../../base/ids";
import type { Run, RunSpec } from "../run";
import { type EditorModels, noModelFailure } from "./editor-models";
import type { ModelMessage, OfferedModel } from "./exchange";
import { ownTools, type PostMcp } from "./own-tools";

// After a reload or a takeover, a window needs a moment to offer its models again.
const OFFER_LIMIT_MS = 30 * SECOND_MS;
const CALLS_PER_TURN = 25;
// Well under the usual three or four characters a token, which leaves room for the tools and the turn itself.
const CHARACTERS_PER_TOKEN = 2;
const LONGEST_HISTORY = 200_000;

/** What is asked of a run, whatever it runs on. */
export type AnyRun = Pick<Run, keyof Run>;

export interface EditorRunNeeds {
  editorModels: EditorModels;
  postMcp: PostMcp;
}

/** A conversation with one of the editor's language models. The host keeps it and runs the tools, so it ends with the run. */
export class EditorRun implements AnyRun {
  readonly id = newId("run");
  readonly credential = newSecret();
  readonly isResuming = false;
  readonly wasCompactedWhileIdle = false;
  private readonly life = new AbortController();
  readonly died = new Promise<never>((_, reject) => {
    this.life.signal.addEventListener("abort", () => reject(this.life.signal.reason));
  });
  private readonly earlierTurns: ModelMessage[][] = [];
  private model: OfferedModel | undefined;
  private briefing = "";
  private cancelling = new AbortController();

  constructor(
    readonly sessionId: string,
    readonly spec: RunSpec,
    private readonly needs: EditorRunNeeds,
  ) {
    this.died.catch(() => {});
  }

  async open(_resume: string | null, _costSoFarUsd?: number, briefing = this.spec.briefing): Promise<OpenedSession> {
    this.briefing = briefing;
    const { model: wanted } = this.spec;
    const models = await this.needs.editorModels.list(OFFER_LIMIT_MS, this.life.signal);
    this.model = models.find(({ id }) => wanted === null || id === wanted);
    if (!this.model) throw noModelFailure(wanted, models);
    return { id: this.id, resumed: false, briefed: true, models, model: this.model.id };
  }

  async prompt(text: string, listener: TurnListener): Promise<TurnResult> {
    this.cancelling = new AbortController();
    const cancelled = this.cancelling.signal;
    const turn: ModelMessage[] = [{ role: "user", text }];
    const usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: null };
    try {
      const stopReason = await this.converse(turn, listener, usage, AbortSignal.any([this.life.signal, cancelled]));
      this.earlierTurns.push(turn);
      return { cancelled: false, stopReason };
    } catch (error) {
      if (!cancelled.aborted) throw error;
      this.earlierTurns.push(turn);
      return { cancelled: true, stopReason: "cancelled" };
    } finally {
      // Now, so that the next prompt brings back what must not be lost.
      if (this.forgetOldestTurns()) listener.onCompaction?.();
      listener.onUsage?.(usage);
    }
  }

  cancel(): void {
    this.cancelling.abort();
  }

  giveUp(what: string): void {
    this.life.abort(new BackendFailure("other", `${EDITOR_BACKEND.label}'s model ${what}.`));
  }

  async end(): Promise<void> {
    this.life.abort(new Error("The run was ended."));
  }

  /** Calls the model until it calls no more tools, and resolves to why it stopped. */
  private async converse(
    turn: ModelMessage[],
    listener: TurnListener,
    usage: TurnUsage,
    signal: AbortSignal,
  ): Promise<string> {
    const tools = ownTools(this.needs.postMcp, this.credential);
    const request = { model: this.model?.id ?? "", tools: await tools.list() };
    // The editor's API has no system prompt.
    const before: ModelMessage[] = [{ role: "user", text: this.briefing }, ...this.earlierTurns.flat()];
    for (let count = 0; count < CALLS_PER_TURN; count++) {
      let text = "";
      const onText = (more: string) => {
        text = (text + more).slice(0, LONGEST_HISTORY);
        listener.onText(more);
      };
      const finished = await this.needs.editorModels.call(
        { ...request, messages: [...before, ...turn] },
        onText,
        signal,
      );
      const { calls, inputTokens, outputTokens } = finished;
      usage.inputTokens += inputTokens;
      usage.outputTokens += outputTokens;
      listener.onUsageSoFar?.({ ...usage });
      const results = [];
      for (const call of calls) {
        signal.throwIfAborted();
        listener.onToolCall(call.tool);
        results.push({ id: call.id, text: await tools.call(call) });
        listener.onToolCallEnd?.();
      }
      if (text || calls.length > 0) turn.push({ role: "assistant", text, calls });
      if (calls.length === 0) return "end_turn";
      turn.push({ role: "tools", results });
    }
    return "max_turn_requests";
  }

  /** Returns whether any had to go for the rest to fit the model. */
  private forgetOldestTurns(): boolean {
    const { earlierTurns, model, briefing } = this;
    const room = Math.min((model?.maxInputTokens ?? 0) * CHARACTERS_PER_TOKEN, LONGEST_HISTORY) - briefing.length;
    const lengthBefore = earlierTurns.length;
    while (earlierTurns.length > 0 && JSON.stringify(earlierTurns).length > room) earlierTurns.shift();
    return earlierTurns.length < lengthBefore;
  }
}
