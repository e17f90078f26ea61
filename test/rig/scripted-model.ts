import { type ChatCompletionRequest, type ChatMessage, type FixtureResponse, LLMock } from "@copilotkit/aimock";
import { responsesApi } from "./responses-api";

const TITLE = '{"title":"Scripted session"}';

export interface ModelMessage {
  role: "user" | "assistant" | "tool";
  text: string;
}

export interface ModelRequest {
  model: string;
  system: string;
  /** The names of the tools on offer. An MCP tool is `mcp__SERVER__TOOL`; Gemini says `mcp_SERVER_TOOL`, OpenCode `SERVER_TOOL`. */
  tools: string[];
  messages: ModelMessage[];
  /** The last user message, whole. The CLI adds its own reminders to it, so match with `includes`. */
  lastUserText: string;
  /** Set only when this request brings the result of the model's last reply, a tool call. */
  lastToolResult?: { tool: string; text: string };
}

export type ModelReply =
  | string
  | { tool: string; input: Record<string, unknown>; inputTokens?: number }
  | { status: number; message: string; type?: string; details?: Record<string, unknown> };

/** Decides by content, never by order. While its promise is pending, the agent's turn stays open. */
export type Script = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

/** A model on loopback that speaks Anthropic's, OpenAI's and Google's APIs. Each reply uses 100 tokens in and 10 out. */
export async function startScriptedModel(script: Script) {
  const requests: ModelRequest[] = [];
  const scriptErrors: unknown[] = [];
  const stopping = new AbortController();
  const stopped = new Promise<ModelReply>((resolve) => {
    stopping.signal.addEventListener("abort", () => resolve({ status: 400, message: "The scripted model stopped." }));
  });

  const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 10_000, logLevel: "silent" });
  mock.mount("/v1/messages/count_tokens", {
    async handleRequest(_request, response) {
      response.writeHead(200, { "content-type": "application/json" }).end('{"input_tokens":100}');
      return true;
    },
  });
  mock.mount("/v1/messages", {
    async handleRequest(_request, response) {
      // OpenCode cannot be told not to retry a scripted error, but does so at once when asked.
      response.setHeader("retry-after-ms", String(model.retryAfterMs));
      return false;
    },
  });
  mock.mount("/v1/responses", responsesApi(answer));
  mock.addFixture({ match: { predicate: () => true }, response: async (raw) => toResponse(await answer(raw)) });

  async function answer(raw: ChatCompletionRequest): Promise<ModelReply> {
    const request = simplify(raw);
    if (isTitleRequest(request)) return TITLE;
    requests.push(request);
    try {
      return await Promise.race([model.script(request), stopped]);
    } catch (error) {
      scriptErrors.push(error);
      return { status: 400, message: `The script threw: ${error}` };
    }
  }

  const model = {
    url: await mock.start(),
    /** May be replaced, so that the tests of a suite share one model. */
    script,
    /** How long an error tells OpenCode to wait. */
    retryAfterMs: 1,
    /** Every request that reached the script, recorded before it is answered. */
    requests,
    /** Ends the turns that are held open. Fails if the script ever threw, which the agent alone would have seen. */
    async stop() {
      stopping.abort();
      await mock.stop();
      if (scriptErrors.length > 0) throw scriptErrors[0];
    },
  };
  return model;
}

/** The CLIs ask the model to name each session, quoting the person's prompt. */
function isTitleRequest({ system, tools, lastUserText }: ModelRequest) {
  if (tools.length === 0 && /You are naming a coding session|You are a title generator/.test(system)) return true;
  return /^(?:Your task is to generate a very short title|Generate a concise, single-line task title)/.test(
    lastUserText,
  );
}

function simplify({ model, messages: all, tools = [] }: ChatCompletionRequest): ModelRequest {
  const messages = all.flatMap((message) =>
    message.role === "system" ? [] : { role: message.role, text: textOf(message) },
  );
  const lastReplyIndex = all.findLastIndex(({ role }) => role === "assistant");
  const result = all.slice(lastReplyIndex + 1).findLast(({ role }) => role === "tool");
  const call = all[lastReplyIndex]?.tool_calls?.find(({ id }) => id === result?.tool_call_id);
  return {
    model,
    system: all
      .filter(({ role }) => role === "system")
      .map(textOf)
      .join("\n"),
    tools: tools.map((tool) => tool.function.name),
    messages,
    lastUserText: messages.findLast(({ role }) => role === "user")?.text ?? "",
    lastToolResult: result && call && { tool: call.function.name, text: textOf(result) },
  };
}

function textOf({ content }: ChatMessage) {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
}

function toResponse(reply: ModelReply): FixtureResponse {
  // A title is asked for in the background, so its cost would fall in whichever turn happened to be running.
  const [input, output] =
    reply === TITLE ? [0, 0] : [(typeof reply === "object" && "tool" in reply && reply.inputTokens) || 100, 10];
  const usage = { input_tokens: input, output_tokens: output, promptTokenCount: input, candidatesTokenCount: output };
  if (typeof reply === "string") return { content: reply, usage };
  if ("tool" in reply) return { toolCalls: [{ name: reply.tool, arguments: JSON.stringify(reply.input) }], usage };
  return { status: reply.status, error: { message: reply.message, type: reply.type } };
}
