import type { IncomingMessage, ServerResponse } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ErrorCode, isInitializeRequest, McpError } from "@modelcontextprotocol/sdk/types.js";
import type { Connection } from "../agents/servers/connection";
import { SECOND_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import { VERSION } from "../base/version";

// A CLI gives up on a server after 10 s or more. The tools of a slower one come with a later turn.
const START_LIMIT_MS = 8 * SECOND_MS;
const RELAYED = /^(?:tools\/call|prompts\/(?:list|get)|resources\/(?:list|read|templates\/list))$/;

export interface RelayNeeds {
  /** The connection that this agent may use under this name, if there is one. */
  connectionFor(agentId: string | undefined, name: string): Connection | undefined;
  until(isMet: () => boolean, limitMs: number, abandoned: AbortSignal): Promise<void>;
}

interface RelayedRequest {
  name: string;
  agentId: string | undefined;
  request: IncomingMessage;
  response: ServerResponse;
  body: unknown;
  abandoned: AbortSignal;
}

/** Serves one request for one of an agent's MCP servers, through the host's own connection. So no CLI gets its keys. */
export async function relayMcp({ connectionFor, until }: RelayNeeds, relayed: RelayedRequest): Promise<void> {
  const { name, agentId, request, response, body, abandoned } = relayed;
  const connection = connectionFor(agentId, name);
  async function awaitStart() {
    void connection?.ensureOpen();
    await until(() => connection?.state !== "connecting", START_LIMIT_MS, abandoned);
  }
  if (isInitializeRequest(body)) await awaitStart();
  const { offers, instructions } = connection?.opened ?? {};
  const capabilities = { tools: {}, prompts: offers?.prompts && {}, resources: offers?.resources && {} };
  const server = new Server({ name, version: VERSION }, { capabilities, instructions });
  server.fallbackRequestHandler = async ({ method, params }) => {
    if (method === "tools/list") return awaitStart().then(() => ({ tools: connection?.offerTools() ?? [] }));
    if (!RELAYED.test(method)) throw new McpError(ErrorCode.MethodNotFound, "Method not found");
    try {
      if (!connection) throw new Error("It is off for you, and only the person can connect it.");
      // Progress would have nowhere to go.
      const { _meta, ...asked } = params ?? {};
      return await connection.ask(method, asked, abandoned);
    } catch (error) {
      const text = `The MCP server ${name} did not answer. ${messageOf(error)}`;
      if (method !== "tools/call") throw new McpError(ErrorCode.InternalError, text);
      return { isError: true, content: [{ type: "text", text }] };
    }
  };
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
