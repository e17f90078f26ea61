import * as acp from "@agentclientprotocol/sdk";
import { VERSION } from "../base/version";
import { diagnose } from "./acp-failure";
import { offersSteering } from "./acp-steering";
import { MCP_SERVER_NAME, type McpAccess, type SessionRequest } from "./backend";
import type { Quirks } from "./quirks";

export async function initialize({ agent }: acp.ClientConnection, { clientMeta }: Quirks) {
  const { agentCapabilities, _meta } = await agent.request("initialize", {
    protocolVersion: acp.PROTOCOL_VERSION,
    clientInfo: { name: "overseer", version: VERSION },
    clientCapabilities: { session: { compaction: {} }, _meta: clientMeta },
  });
  return { can: agentCapabilities ?? {}, canSteer: offersSteering(_meta) };
}

export function sessionSettings(
  request: SessionRequest,
  quirks: Quirks,
  can: acp.AgentCapabilities,
): acp.NewSessionRequest {
  const { mcp, servers = [] } = request;
  const overHttp = can.mcpCapabilities?.http === true;
  return {
    cwd: request.cwd,
    mcpServers: mcp ? [MCP_SERVER_NAME, ...servers].map((name) => mcpServer(name, mcp, overHttp)) : [],
    systemPrompt: { mode: "append", content: [{ type: "text", text: request.briefing }] },
    _meta: quirks.sessionMeta,
  };
}

/** Undefined when the backend has lost the conversation, or cannot carry one on. */
export async function resumeSession(
  { agent }: acp.ClientConnection,
  settings: acp.NewSessionRequest & { sessionId: string },
  can: acp.AgentCapabilities,
) {
  const method = can.sessionCapabilities?.resume ? "session/resume" : can.loadSession ? "session/load" : undefined;
  if (!method) return undefined;
  try {
    return { ...(await agent.request(method, settings)), sessionId: settings.sessionId };
  } catch (error) {
    // Trouble that will pass must not cost it the conversation.
    if (error instanceof acp.RequestError && diagnose(error).kind === "other") return undefined;
    throw error;
  }
}

function mcpServer(name: string, { credential, command, env, ...ours }: McpAccess, overHttp: boolean): acp.McpServer {
  const relayed = { url: `${ours.url}/${name}`, args: [...ours.args, "--server", name] };
  const { url, args } = name === MCP_SERVER_NAME ? ours : relayed;
  if (overHttp) return { type: "http", name, url, headers: [{ name: "Authorization", value: `Bearer ${credential}` }] };
  return { name, command, args, env: Object.entries(env).map(([name, value]) => ({ name, value })) };
}
