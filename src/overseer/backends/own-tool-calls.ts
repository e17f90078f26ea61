import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { z } from "zod";
import { MCP_SERVER_NAME as SERVER, type SessionRequest } from "./backend";

const fields = z.record(z.string(), z.unknown());

/** How ACP agents title a call of an MCP tool. */
const titlesOf = (tool: string) => [
  `mcp__${SERVER}__${tool}`,
  `mcp_${SERVER}_${tool}`,
  `${tool} (${SERVER} MCP Server)`,
  ...["_", "__", "/", ".", ": "].map((separator) => `${SERVER}${separator}${tool}`),
];

/**
 * For a backend that we know nothing of. A model can choose the title of a shell command, so the title is not enough:
 * the call must also be of no kind that edits or runs, and its input must be that tool's.
 */
export async function isOwnToolCall(call: ToolCallUpdate, listOwnTools: SessionRequest["listOwnTools"]) {
  const input = fields.safeParse(call.rawInput).data;
  if (!input || !call.title?.includes(SERVER) || (call.kind ?? "other") !== "other" || call.locations?.length)
    return false;
  const tools = (await listOwnTools?.().catch(() => undefined)) ?? [];
  const schema = tools.find(({ name }) => titlesOf(name).includes(call.title ?? ""))?.inputSchema;
  const known = fields.safeParse(schema?.properties).data;
  const required = z.array(z.string()).safeParse(schema?.required).data ?? [];
  const names = Object.keys(input);
  return !!known && names.every((name) => Object.hasOwn(known, name)) && required.every((name) => names.includes(name));
}
