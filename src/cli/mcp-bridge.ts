import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { tooManyAtOnce } from "../overseer/api/admission";
import { errorFrom, HostClient } from "../overseer/api/client";
import { HEADERS } from "../overseer/api/endpoint";
import { HOUR_MS, SECOND_MS } from "../overseer/base/clock";
import { messageOf } from "../overseer/base/errors";
import { LIMITS } from "../overseer/base/limits";
import { oneLine } from "../overseer/base/text";
import { callingProcessHeaders, credentialOr } from "./calling-process";
import { printError } from "./output";

/** Carries MCP between stdio and whichever process is the host, so a client outlasts takeovers and changes of port. */
export async function runMcpBridge(home: string, server?: string): Promise<void> {
  const headers: Record<string, string> = {
    accept: "application/json, text/event-stream",
    ...callingProcessHeaders(),
    [HEADERS.folder]: encodeURIComponent(process.cwd()),
  };
  const client = new HostClient(home, credentialOr("agent"), { noHostMs: 15 * SECOND_MS });
  let underWay = 0;

  async function answerTo(request: JSONRPCRequest): Promise<JSONRPCMessage> {
    try {
      // Each call is a connection, and the host would refuse this one.
      if (++underWay > LIMITS.callsAtOnce) throw tooManyAtOnce(LIMITS.callsAtOnce);
      // An audit runs the project's tests, each under a time limit of its own.
      const patience = (server || request.params?.name === "audit") && { answerLimitMs: HOUR_MS };
      const answer = await client.post(server ? `/mcp/${encodeURIComponent(server)}` : "/mcp", request, {
        headers,
        ...patience,
      });
      const mcpSession = answer.headers.get(HEADERS.mcpSession);
      if (mcpSession) headers[HEADERS.mcpSession] = mcpSession;
      if (answer.status !== 200) throw errorFrom(answer.body, answer.endpoint);
      return JSONRPCMessageSchema.parse(answer.body);
    } catch (error) {
      const text = messageOf(error);
      // A model reads a tool's result and can carry on, where a protocol error may end its turn.
      return request.method === "tools/call"
        ? { jsonrpc: "2.0", id: request.id, result: { isError: true, content: [{ type: "text", text }] } }
        : { jsonrpc: "2.0", id: request.id, error: { code: ErrorCode.InternalError, message: text } };
    } finally {
      underWay--;
    }
  }

  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LIMITS.mcpLineBytes });
  // A script may write its calls without waiting for the answer to initialize, which names its session.
  let initialized: Promise<unknown> = Promise.resolve();
  transport.onerror = (error) => printError(`That line is not an MCP message: ${oneLine(messageOf(error), 200)}`);
  // The host keeps no MCP state, so it has no use for notifications.
  transport.onmessage = (message) => {
    if (!isJSONRPCRequest(message)) return;
    const answered = initialized.then(async () => transport.send(await answerTo(message)));
    if (message.method === "initialize") initialized = answered;
  };
  await transport.start();
}
