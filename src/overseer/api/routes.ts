import type { IncomingMessage, ServerResponse } from "node:http";
import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, invalidInput } from "../base/fields";
import type { Log } from "../base/log";
import { quick } from "../base/quick-schema";
import type { Windows } from "../windows/windows";
import type { Admission } from "./admission";
import { isAwaitingApproval } from "./awaiting-approval";
import type { Changes } from "./changes";
import type { Dispatcher } from "./dispatcher";
import { streamEvents } from "./event-stream";
import { bodyOf, headersOf } from "./http-request";
import { sendJson } from "./http-response";
import type { Identities } from "./identities";
import { laneOf, mcpLaneOf } from "./lanes";
import type { RelayNeeds } from "./mcp-relay";

const OPERATIONS = "/operations/";
const SLOTS = "/overseer/slots";
const CLONE = /^\/session\/([\w-]+)\/clone$/;
const anyFields = z.record(z.string(), z.unknown());

/** Operations that also have a path of their own, by method. */
const NAMED_ROUTES = new Map<string, Record<string, string>>([
  ["/overseer/heartbeat", { GET: "overseers.brief", POST: "overseers.pace" }],
  ["/overseer/round", { POST: "overseers.round" }],
  ["/overseer/sessions", { POST: "overseers.assign" }],
  ["/crew/log", { GET: "crews.readLog", POST: "crews.log" }],
  ["/crew/memory", { GET: "memory.read", POST: "memory.write" }],
  ["/crew/memory/health", { GET: "memory.health" }],
  ["/crew/memory/compact-hook", { POST: "memory.compactHook" }],
  ["/crew/reviewers", { POST: "reviews.start" }],
  [SLOTS, { POST: "agents.create" }],
]);

export interface Served {
  admission: Admission;
  dispatcher: Dispatcher;
  identities: Identities;
  changes: Changes;
  windows: Windows;
  relay: RelayNeeds;
  log: Log;
}

interface Exchange {
  url: URL;
  request: IncomingMessage;
  response: ServerResponse;
  abandoned: AbortSignal;
  onAdmitted(): void;
}

/** Every route that needs a credential. */
export async function route(served: Served, exchange: Exchange): Promise<void> {
  const { url, request, response, abandoned, onAdmitted } = exchange;
  const { pathname, searchParams } = url;
  const { secret, from, ...headers } = headersOf(request);
  const identity = await served.identities.identify(secret, from);
  if (abandoned.aborted) return;
  const copied = CLONE.exec(pathname)?.[1];
  const named: Record<string, string> | undefined = copied ? { POST: "copies.create" } : NAMED_ROUTES.get(pathname);
  const [isMcp, relayed] = /^\/mcp(?:\/([\w-]+))?$/.exec(pathname) ?? [];
  if (!named && pathname !== "/events" && !isMcp && !pathname.startsWith(OPERATIONS)) {
    throw new OverseerError(
      "not-found",
      "There is no such route. Use POST /operations/NAME, POST /mcp or GET /events.",
    );
  }
  const methods = named ? Object.keys(named) : [pathname === "/events" ? "GET" : "POST"];
  const { method = "" } = request;
  if (!methods.includes(method)) {
    response.setHeader("allow", methods.join(", "));
    return sendJson(response, 405, { error: { code: "invalid", message: `method: use ${methods.join(" or ")}.` } });
  }
  if (pathname === "/events") {
    if (identity.role !== "person") throw new OverseerError("forbidden", "Only the person may follow events.");
    const window = id.optional().safeParse(searchParams.get("window") ?? undefined);
    if (window.error) throw invalidInput(window.error, ["window"]);
    onAdmitted();
    return streamEvents(served, window.data, response);
  }
  const { body, bytes } = await bodyOf(request);
  const call = { identity, requestKey: headers.requestKey, abandoned };
  const admit = (lane: string, calls: number, work: () => Promise<void>) =>
    served.admission.admit(lane, { calls, bytes }, async () => {
      onAdmitted();
      if (!abandoned.aborted) await work();
    });
  if (isMcp) {
    if (body === undefined) throw new OverseerError("invalid", "body: must be a JSON-RPC message.");
    return admit(
      mcpLaneOf(identity, headers.mcpSession, body),
      Array.isArray(body) ? body.length || 1 : 1,
      async () => {
        if (!relayed) return (await import("./mcp")).serveMcp(served, { ...headers, ...call, request, response, body });
        const { relayMcp } = await import("./mcp-relay");
        return relayMcp(served.relay, { name: relayed, agentId: identity.agent, request, response, body, abandoned });
      },
    );
  }
  const name = named?.[method] ?? pathname.slice(OPERATIONS.length);
  const fields = quick(anyFields).safeParse(body ?? {}).data;
  const { provider, ...others } = fields ?? {};
  const ofClone = fields && copied && { backend: provider, ...others, agent: copied };
  const input = ofClone || (pathname === SLOTS && fields ? { kind: "overseer", ...fields } : body);
  return admit(laneOf(identity, served.dispatcher.find(name)?.hooksBy, fields), 1, async () => {
    const output = await served.dispatcher.call({ ...call, name, input });
    sendJson(response, isAwaitingApproval(output) ? 202 : 200, output);
  });
}
