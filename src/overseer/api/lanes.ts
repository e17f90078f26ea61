import { z } from "zod";
import { LIMITS } from "../base/limits";
import { PERSONS_LANE } from "./admission";
import type { Identity } from "./dispatcher";

// Hooks and MCP clients share a credential, so what they say of themselves keeps one's flood out of another's way.

export function laneOf({ role, key, isSession }: Identity, hooksBy?: string, input?: Record<string, unknown>): string {
  if (role === "person") return PERSONS_LANE;
  const whose = hooksBy && !isSession ? input?.[hooksBy] : undefined;
  return typeof whose === "string" || typeof whose === "number" ? `hook ${whose}`.slice(0, LIMITS.name) : key;
}

const initialize = z.object({ params: z.object({ clientInfo: z.object({ name: z.string() }) }) });

/** Until `initialize` has given it a session, a client has only its name. */
export function mcpLaneOf({ key, isSession }: Identity, mcpSession: string | undefined, body: unknown): string {
  if (isSession) return key;
  return `client ${mcpSession ?? initialize.safeParse(body).data?.params.clientInfo.name}`.slice(0, LIMITS.name);
}
