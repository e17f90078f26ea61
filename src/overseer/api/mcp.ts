import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  isInitializeRequest,
  ListToolsRequestSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { MCP_SERVER_NAME } from "../backends/backend";
import { messageOf, OverseerError } from "../base/errors";
import type { Log } from "../base/log";
import type { Operation } from "../base/operation";
import { oneLine } from "../base/text";
import { VERSION } from "../base/version";
import clientPrompt from "../memory/prompts/client.md";
import type { Call, Dispatcher } from "./dispatcher";
import { HEADERS } from "./endpoint";
import { logIfFault } from "./http-response";
import { type Identities, type McpClient, UNKNOWN_AGENT } from "./identities";
import { makeLean } from "./lean-schema";

const CLIENT_NAME_LENGTH = 60;

const ANNOTATIONS = {
  // The editor asks before every call of a tool without this hint, and nobody wants to approve being asked a question.
  records: { readOnlyHint: true, openWorldHint: false },
  changes: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  runs: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

interface Needs {
  dispatcher: Dispatcher;
  identities: Identities;
  log: Log;
}

interface McpRequest extends Omit<Call, "name" | "input"> {
  request: IncomingMessage;
  response: ServerResponse;
  body: unknown;
  mcpSession: string | undefined;
  folder: string | undefined;
}

/** Serves one MCP request. The host keeps nothing between two, so a client carries on with the next host. */
export async function serveMcp({ dispatcher, identities, log }: Needs, mcp: McpRequest): Promise<void> {
  const { request, response, body, requestKey, abandoned } = mcp;
  // Tools are for agents. The person's credential in an MCP client lends the model none of the person's rights.
  const known = mcp.identity.role === "person" ? UNKNOWN_AGENT : mcp.identity;
  const tools = dispatcher.operationsFor(known).filter(([, operation]) => operation.tool);
  // The others are handed their memory. The text would go stale here, since a client reads this only once.
  const instructions = known === UNKNOWN_AGENT ? clientPrompt.trim() : undefined;
  const server = new Server({ name: MCP_SERVER_NAME, version: VERSION }, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.flatMap(([, operation]) => (operation.isListedFor?.(known.agent) === false ? [] : toolOf(operation))),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId }) => {
    try {
      const [name] = tools.find(([, operation]) => operation.tool === params.name) ?? [];
      if (!name) throw new OverseerError("forbidden", `You have no tool "${oneLine(params.name, 80)}".`);
      const identity = known === UNKNOWN_AGENT ? await identities.asClient(clientOf(mcp)) : known;
      const key = requestKey && `${requestKey} ${requestId}`;
      const output = await dispatcher.call({ name, input: params.arguments, identity, requestKey: key, abandoned });
      const text = JSON.stringify(output);
      return { content: [{ type: "text", text: text === "{}" ? "Done." : text }] };
    } catch (error) {
      logIfFault(log, `The tool ${oneLine(params.name, 80)}`, error);
      return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
    }
  });
  if (isInitializeRequest(body)) response.setHeader(HEADERS.mcpSession, newMcpSession(body.params.clientInfo.name));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}

export function toolOf({ tool = "", toolEffect, description, input }: Operation): Tool {
  const { properties = {}, required } = z.toJSONSchema(input, {
    io: "input",
    override: ({ jsonSchema }) => makeLean(jsonSchema),
  });
  return {
    name: tool,
    description,
    inputSchema: {
      type: "object",
      properties: properties as Record<string, object>,
      required,
      additionalProperties: false,
    },
    annotations: ANNOTATIONS[toolEffect ?? "records"],
  };
}

/** The id carries the client's name, so that nothing need be stored before its first call. */
function newMcpSession(clientName: string): string {
  return `${randomBytes(16).toString("hex")}.${Buffer.from(oneLine(clientName, CLIENT_NAME_LENGTH)).toString("base64url")}`;
}

function clientOf({ mcpSession, folder }: McpRequest): McpClient {
  const [, key, encodedName = ""] = /^([0-9a-f]{32})\.([\w-]*)$/.exec(mcpSession ?? "") ?? [];
  if (!key) throw new OverseerError("invalid", "Mcp-Session-Id: send the one that initialize returned.");
  const name = oneLine(Buffer.from(encodedName, "base64url").toString("utf8"), CLIENT_NAME_LENGTH);
  // The suffix keeps a client from passing as the person or an agent on a card or in the ledger.
  return { key, name: `${name || "Unnamed"} (MCP)`, folder };
}
