import { z } from "zod";
import { oneLine } from "../../base/text";
import type { Agent } from "../agents";
import { type Server, type ServerCatalog, serverSource } from "./catalog";
import { hide, secretsOf, targetOf } from "./hiding";
import type { Servers } from "./servers";
import type { SignIns } from "./sign-ins";

export const serverView = z.object({
  name: z.string(),
  source: serverSource,
  /** Its address or command line. Variables and headers are never shown. */
  target: z.string(),
  /** An `idle` one connects when its agent is awake. */
  state: z.enum([
    ...(["idle", "connecting", "connected", "failed", "needs-sign-in"] as const),
    ...(["disconnected", "declined", "unapproved"] as const),
  ]),
  error: z.string().nullable(),
  /** Those that it had when it was last connected. */
  tools: z.array(z.object({ name: z.string(), description: z.string() })),
  isSignedIn: z.boolean(),
});
export type ServerView = z.infer<typeof serverView>;

export interface ServerViewNeeds {
  serverCatalog: ServerCatalog;
  servers: Servers;
  signIns: SignIns;
}

export function viewServer(
  { servers, signIns }: ServerViewNeeds,
  agent: Agent | undefined,
  server: Server,
): ServerView {
  const { name, source, definition, bar } = server;
  const connection = agent && servers.connectionOf(agent, server);
  const shown = (text = "") => oneLine(hide(text, secretsOf(definition)), 300);
  return {
    name,
    source,
    target: oneLine(targetOf(definition), 1000),
    state: bar ?? connection?.state ?? "idle",
    error: connection?.error ?? null,
    tools: (connection?.tools ?? []).map((tool) => ({ name: shown(tool.name), description: shown(tool.description) })),
    isSignedIn: "url" in definition && signIns.find(definition.url) !== undefined,
  };
}
