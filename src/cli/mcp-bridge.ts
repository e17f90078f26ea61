import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { errorFrom, HostClient } from "../overseer/api/client";
import { HEADERS } from "../overseer/api/endpoint";
import { SECOND_MS } from "../overseer/base/clock";
import { messageOf } from "../overseer/base/errors";
import { printError } from "./output";

/** Carries MCP between stdio and whichever process is the host, so a client outlasts takeovers and changes of port. */
export async function runMcpBridge(home: string): Promise<void> {
  const secret = process.env.OVERSEER_CREDENTIAL;
  const headers: Record<string, string> = {
    accept: "application/json, text/event-stream",
    [HEADERS.pid]: String(process.pid),
    [HEADERS.folder]: encodeURIComponent(process.cwd()),
  };
  const client = new HostClient(home, secret ? { secret } : "agent", { noHostMs: 15 * SECOND_MS });

  async function answerTo(request: JSONRPCRequest): Promise<JSONRPCMessage> {
    try {
      const answer = await client.post("/mcp", request, { headers });
      const mcpSession = answer.headers[HEADERS.mcpSession];
      if (typeof mcpSession === "string") headers[HEADERS.mcpSession] = mcpSession;
      if (answer.status !== 200) throw errorFrom(answer.body, answer.endpoint);
      return JSONRPCMessageSchema.parse(answer.body);
    } catch (error) {
      return { jsonrpc: "2.0", id: request.id, error: { code: ErrorCode.InternalError, message: messageOf(error) } };
    }
  }

  const transport = new StdioServerTransport();
  // A script may write its calls without waiting for the answer to initialize, which names its session.
  let initialized: Promise<unknown> = Promise.resolve();
  transport.onerror = (error) => printError(`That line is not an MCP message: ${messageOf(error)}`);
  // The host keeps no MCP state, so it has no use for notifications.
  transport.onmessage = (message) => {
    if (!isJSONRPCRequest(message)) return;
    const answered = initialized.then(async () => transport.send(await answerTo(message)));
    if (message.method === "initialize") initialized = answered;
  };
  await transport.start();
}
