import * as acp from "@agentclientprotocol/sdk";
import { diagnose, failureOf } from "./acp-failure";
import { chooseModel, modelOffer } from "./acp-models";
import { initialize, resumeSession, sessionSettings } from "./acp-opening";
import { steering } from "./acp-steering";
import { AcpTurn } from "./acp-turn";
import type { Backend, Interject, OpenedSession, SessionRequest, TurnListener, TurnResult } from "./backend";
import type { BackendProcess } from "./backend-process";
import { ContextWatch } from "./context-watch";
import type { Quirks, TurnEnd } from "./quirks";
import { CostMeter, NO_TOKENS, tokensIn } from "./turn-usage";

/** One conversation with one agent process, over ACP. */
export class AcpSession {
  private readonly connection: acp.ClientConnection;
  private readonly context = new ContextWatch();
  private sessionId = "";
  private interject: Interject | undefined;
  private cost: CostMeter | undefined;
  // There is none between turns: loading a session replays its history as updates, which are not news.
  private turn: AcpTurn | undefined;
  /** Whether it is loading an earlier conversation, or was when it died. */
  resuming = false;
  private hasBeenPrompted = false;
  /** Whether it was compacted since its last turn. */
  wasCompactedWhileIdle = false;

  constructor(
    private readonly backend: Backend,
    private readonly quirks: Quirks,
    private readonly request: SessionRequest,
    private readonly child: BackendProcess,
  ) {
    const shownToQuirks = new TransformStream<acp.AnyMessage, acp.AnyMessage>({
      transform(message, controller) {
        if ("method" in message && !("id" in message)) quirks.onNotification?.(message.method, message.params);
        controller.enqueue(message);
      },
    });
    this.connection = acp
      .client({ name: "overseer" })
      .onNotification("session/update", ({ params: { update } }) => {
        if (update.sessionUpdate === "usage_update" && update.cost) this.cost?.note(update.cost);
        if (this.turn && !quirks.announcesCompaction) this.context.note(update);
        const isCompacted = update.sessionUpdate === "compaction_update" && update.status === "completed";
        if (isCompacted && !this.turn && this.hasBeenPrompted) this.wasCompactedWhileIdle = true;
        this.turn?.onUpdate(update, this.cost?.soFarUsd ?? null);
      })
      .onRequest("session/request_permission", async ({ params }) => {
        const option = await this.turn?.onPermission(params);
        return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
      })
      .connect({
        readable: child.messages.pipeThrough(shownToQuirks),
        writable: new WritableStream({ write: child.send }),
      });
  }

  async open(): Promise<OpenedSession> {
    try {
      return await this.openSession();
    } catch (error) {
      throw error instanceof acp.RequestError ? failureOf(this.backend, diagnose(error), error) : error;
    }
  }

  async prompt(text: string, listener: TurnListener): Promise<TurnResult> {
    const turn = new AcpTurn(listener, this.quirks, this.request, this.interject);
    this.turn = turn;
    this.hasBeenPrompted = true;
    this.wasCompactedWhileIdle = false;
    this.child.restartLimits();
    const end = await this.send(text);
    const review = await this.quirks.review?.(end);
    if (this.context.takeUnannounced() || review?.compacted) listener.onCompaction();
    this.endTurn(review?.tokens ?? tokensIn(end.response));
    // Some backends report the request that they broke off as an error.
    if (turn.isCancelled && !end.response) return { cancelled: true, stopReason: "cancelled" };
    const diagnosis = review?.failure ?? (end.error && diagnose(end.error));
    if (diagnosis) throw failureOf(this.backend, diagnosis, end.error);
    const stopReason = end.response?.stopReason ?? "end_turn";
    return { cancelled: stopReason === "cancelled", stopReason };
  }

  /** Reports what the turn used, once. Call it when the process dies in the middle of one. */
  endTurn(tokens = NO_TOKENS): void {
    const { turn } = this;
    this.turn = undefined;
    turn?.listener.onUsage({ ...tokens, costUsd: this.cost?.take() ?? null });
  }

  /** False when there is no turn to cancel. */
  cancel(): boolean {
    if (!this.turn) return false;
    // A broken connection fails the prompt, which is where it is reported.
    this.connection.agent.notify("session/cancel", { sessionId: this.sessionId }).catch(() => {});
    this.turn.cancel();
    return true;
  }

  close(): void {
    this.connection.close();
  }

  private async openSession(): Promise<OpenedSession> {
    const { backend, connection, quirks, request } = this;
    const { can, canSteer } = await initialize(connection, quirks);
    const settings = sessionSettings(request, quirks, can);
    this.resuming = request.resume !== null;
    const resumed = request.resume
      ? await resumeSession(connection, { ...settings, sessionId: request.resume }, can)
      : undefined;
    this.resuming = false;
    const session = resumed ?? (await connection.agent.request("session/new", settings));
    const { sessionId } = session;
    this.sessionId = sessionId;
    this.interject = canSteer ? steering(connection, sessionId) : undefined;
    if (quirks.isSignedOut?.()) throw failureOf(backend, { kind: "sign-in" });
    await quirks.afterOpen?.(connection, sessionId);
    if (quirks.mode) await connection.agent.request("session/set_mode", { sessionId, modeId: quirks.mode });
    const offer = modelOffer(session);
    if (request.model) await chooseModel(connection, { backend, sessionId, offer, model: request.model });
    this.cost = new CostMeter(resumed ? (quirks.resumedCostUsd ?? request.costSoFarUsd) : 0);
    const briefed = quirks.briefedByFile ?? !!can.sessionCapabilities?.systemPrompt;
    return { id: sessionId, resumed: !!resumed, briefed, models: offer.models, model: request.model ?? offer.model };
  }

  private async send(text: string): Promise<TurnEnd> {
    const { sessionId, connection } = this;
    try {
      const response = await connection.agent.request("session/prompt", {
        sessionId,
        prompt: [{ type: "text", text }],
      });
      return { sessionId, response };
    } catch (error) {
      if (error instanceof acp.RequestError) return { sessionId, error };
      throw error;
    }
  }
}
