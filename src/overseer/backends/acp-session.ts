import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf } from "../base/errors";
import { VERSION } from "../base/version";
import {
  type Backend,
  BackendFailure,
  MCP_SERVER_NAME,
  type OpenedSession,
  type PermissionRequest,
  type SessionRequest,
  type TurnListener,
  type TurnResult,
} from "./backend";

const AUTH_REQUIRED = -32000;
const SIGNS_OF_WORK = ["agent_thought_chunk", "agent_message_chunk", "tool_call_update", "plan"];

export type { OpenedSession, PermissionRequest, SessionRequest, TurnListener };

/** One conversation with one agent process, over ACP. */
export class AcpSession {
  private readonly connection: acp.ClientConnection;
  private readonly toolTitles = new Map<string, string>();
  private sessionId = "";
  private signedIn = true;
  // There is none between turns: loading a session replays its history as updates, which are not news.
  private listener: TurnListener | undefined;
  /** Whether it is loading an earlier conversation, or was when it died. */
  resuming = false;

  constructor(
    private readonly backend: Backend,
    child: Pick<ChildProcessWithoutNullStreams, "stdin" | "stdout">,
  ) {
    const client = acp
      .client({ name: "overseer" })
      .onNotification("session/update", ({ params }) => this.onUpdate(params.update))
      .onRequest("session/request_permission", ({ params }) => this.onPermission(params));
    const notice = backend.signInNotice;
    if (notice) {
      client.onNotification(notice.method, notice.signedIn, ({ params }) => {
        this.signedIn = params;
      });
    }
    const input = Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>;
    this.connection = client.connect(acp.ndJsonStream(Writable.toWeb(child.stdin), input));
  }

  async open(request: SessionRequest): Promise<OpenedSession> {
    const { agent } = this.connection;
    return this.explainingFailure(async () => {
      const { agentCapabilities: can } = await agent.request("initialize", {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientInfo: { name: "overseer", version: VERSION },
        clientCapabilities: {},
      });
      const settings = {
        cwd: request.cwd,
        mcpServers: [mcpServer(request.mcp, can?.mcpCapabilities?.http === true)],
        systemPrompt: { mode: "append", content: [{ type: "text", text: request.briefing }] },
        _meta: this.backend.sessionMeta,
      } satisfies acp.NewSessionRequest;
      this.resuming = request.resume !== null;
      const resumed = request.resume ? await this.resume(request.resume, settings, can) : undefined;
      this.resuming = false;
      const session = resumed ?? (await this.startFresh(settings));
      this.sessionId = session.sessionId;
      if (!this.signedIn) throw this.signInFailure();
      await this.configure(session.configOptions ?? [], request.model);
      return {
        id: this.sessionId,
        resumed: !!resumed,
        briefed: !!can?.sessionCapabilities?.systemPrompt,
        models: [],
        model: request.model,
      };
    });
  }

  async prompt(text: string, listener: TurnListener): Promise<TurnResult> {
    this.listener = listener;
    try {
      const prompt = { sessionId: this.sessionId, prompt: [{ type: "text" as const, text }] };
      const send = (): Promise<acp.PromptResponse> => this.connection.agent.request("session/prompt", prompt);
      const { stopReason } = await this.explainingFailure(send);
      return { cancelled: stopReason === "cancelled", stopReason };
    } finally {
      this.listener = undefined;
      this.toolTitles.clear();
    }
  }

  cancel(): void {
    if (this.listener) this.connection.agent.notify("session/cancel", { sessionId: this.sessionId }).catch(() => {});
  }

  close(): void {
    this.connection.close();
  }

  private startFresh(settings: acp.NewSessionRequest): Promise<acp.NewSessionResponse> {
    return this.connection.agent.request("session/new", settings);
  }

  /** Undefined when the backend has lost the conversation, or cannot carry one on. */
  private async resume(sessionId: string, settings: acp.NewSessionRequest, can: acp.AgentCapabilities | undefined) {
    const method = can?.sessionCapabilities?.resume ? "session/resume" : can?.loadSession ? "session/load" : undefined;
    if (!method) return undefined;
    try {
      const answer = await this.connection.agent.request(method, { ...settings, sessionId });
      return { sessionId, configOptions: answer?.configOptions };
    } catch (error) {
      if (error instanceof acp.RequestError && error.code !== AUTH_REQUIRED) return undefined;
      throw error;
    }
  }

  private async configure(options: acp.SessionConfigOption[], model: string | null): Promise<void> {
    const { sessionId, backend, connection } = this;
    if (backend.askingMode)
      await connection.agent.request("session/set_mode", { sessionId, modeId: backend.askingMode });
    if (!model) return;
    const configId = options.find((option) => option.category === "model")?.id;
    if (!configId)
      throw new BackendFailure("other", `${backend.label} offers no choice of model. Clear the model setting.`);
    await connection.agent.request("session/set_config_option", { sessionId, configId, value: model });
  }

  private onUpdate(update: acp.SessionUpdate): void {
    if (!this.listener) return;
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.listener.onText(update.content.text);
    } else if (update.sessionUpdate === "tool_call") {
      this.toolTitles.set(update.toolCallId, update.title);
      this.listener.onToolCall(update.title);
    } else if (SIGNS_OF_WORK.includes(update.sessionUpdate)) {
      this.listener.onActivity();
    }
  }

  private async onPermission({
    toolCall,
    options,
  }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    const chosen = await this.listener?.onPermission({
      title: toolCall.title ?? this.toolTitles.get(toolCall.toolCallId) ?? "a tool",
      input: toolCall.rawInput ?? toolCall.content,
      options: options.map((option) => option.name),
    });
    const optionId = chosen === undefined ? undefined : options[chosen]?.optionId;
    return { outcome: optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId } };
  }

  private async explainingFailure<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof acp.RequestError)) throw error;
      if (error.code === AUTH_REQUIRED) throw this.signInFailure();
      const data = error.data === undefined ? "" : ` ${JSON.stringify(error.data)}`;
      throw new BackendFailure("other", `${this.backend.label} answered with an error: ${messageOf(error)}${data}`);
    }
  }

  private signInFailure(): BackendFailure {
    return new BackendFailure("sign-in", `${this.backend.label} is not signed in. ${this.backend.signInAdvice}`);
  }
}

function mcpServer({ url, credential, command, args, env }: SessionRequest["mcp"], overHttp: boolean): acp.McpServer {
  const name = MCP_SERVER_NAME;
  if (overHttp) return { type: "http", name, url, headers: [{ name: "Authorization", value: `Bearer ${credential}` }] };
  return { name, command, args, env: Object.entries(env).map(([name, value]) => ({ name, value })) };
}
