import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import type { ChatCompletionRequest } from "@copilotkit/aimock";
import type { ModelReply } from "./scripted-model";

/** OpenAI's Responses API as Codex uses it. The mock library lacks its namespaced and free-form tools. */
export function responsesApi(answer: (request: ChatCompletionRequest) => Promise<ModelReply>) {
  return {
    async handleRequest(request: IncomingMessage, response: ServerResponse) {
      if (request.method !== "POST") return false;
      const reply = await answer(toChatRequest(await json(request)));
      if (typeof reply === "object" && "status" in reply) {
        const error = { message: reply.message, type: reply.type, ...reply.details };
        response.writeHead(reply.status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
        return true;
      }
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const event of eventsOf(reply)) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      response.end();
      return true;
    },
  };
}

const fullName = (namespace: string | undefined, name: string) => (namespace ? `${namespace}__${name}` : name);

function toChatRequest({ model, instructions = "", input, tools = [] }): ChatCompletionRequest {
  const messages = input.flatMap((item) => {
    if (item.role) return { role: item.role === "developer" ? "system" : item.role, content: item.content };
    if (item.type.endsWith("_output")) return { role: "tool", content: item.output ?? "", tool_call_id: item.call_id };
    if (!item.call_id) return [];
    const call = { id: item.call_id, function: { name: fullName(item.namespace, item.name ?? item.type) } };
    return { role: "assistant", content: null, tool_calls: [call] };
  });
  const names = tools.flatMap(
    (tool) => tool.tools?.map(({ name }) => fullName(tool.name, name)) ?? tool.name ?? tool.type,
  );
  return {
    model,
    messages: [{ role: "system", content: instructions }, ...messages],
    tools: names.map((name) => ({ type: "function", function: { name } })),
  };
}

function eventsOf(reply: Exclude<ModelReply, { status: number }>) {
  const id = randomUUID();
  const input = (typeof reply === "object" && reply.inputTokens) || 100;
  const usage = { input_tokens: input, output_tokens: 10, total_tokens: input + 10 };
  const message = { type: "message", id, role: "assistant", content: [] };
  const output =
    typeof reply === "string"
      ? [
          { type: "response.output_item.added", item: message },
          { type: "response.output_text.delta", item_id: id, delta: reply },
          { type: "response.output_item.done", item: { ...message, content: [{ type: "output_text", text: reply }] } },
        ]
      : [{ type: "response.output_item.done", item: { call_id: id, ...callOf(reply) } }];
  return [
    { type: "response.created", response: { id } },
    ...output,
    { type: "response.completed", response: { id, usage } },
  ];
}

/** `apply_patch` takes its `input.patch` as free text. */
function callOf({ tool, input }: { tool: string; input: Record<string, unknown> }) {
  if (tool === "apply_patch") return { type: "custom_tool_call", name: tool, input: input.patch };
  const [, namespace, name = tool] = /^(mcp__.+?)__(.+)$/.exec(tool) ?? [];
  return { type: "function_call", namespace, name, arguments: JSON.stringify(input) };
}
