import { randomUUID } from "node:crypto";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { GLOBAL_OVERSEER } from "../../overseer/agents/agents";
import type { HostClient } from "../../overseer/api/client";
import { codeOf, messageOf, OverseerError } from "../../overseer/base/errors";
import { LIMITS } from "../../overseer/base/limits";
import { VERSION } from "../../overseer/base/version";
import { Thread } from "./thread";

const CAPABILITIES: acp.AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  sessionCapabilities: { list: {}, close: {} },
};

/** Otherwise the client would show only "Internal error". */
function withReason<Result>(work: () => Promise<Result>): Promise<Result> {
  return work().catch((error: unknown) => {
    throw new acp.RequestError(codeOf(error) === "invalid" ? -32602 : -32603, messageOf(error));
  });
}

/** Speaks ACP on stdio until the client leaves. Every ACP session is a view of one agent's one conversation. */
export async function serveAcp(host: HostClient, named: string | undefined): Promise<void> {
  const threads = new Map<string, Thread>();

  async function offered() {
    if (named !== undefined) return [await host.call("agents.get", { agent: named })];
    return (await host.call("agents.list", {})).items.filter(({ condition }) => condition !== "archived");
  }

  async function defaultAgent(): Promise<string> {
    const all = await offered();
    const [only, another] = named === undefined ? all.filter(({ kind }) => kind === "agent") : all;
    return only && !another ? only.id : GLOBAL_OVERSEER;
  }

  // An id begins with its agent's, so that it still leads there when the client loads it from another process.
  async function attach(sessionId: string, client: acp.AgentContext, isReplayed: boolean): Promise<void> {
    const { id } = await host.call("agents.get", { agent: sessionId.split(":")[0] || sessionId });
    if (threads.size >= LIMITS.acpSessions && !threads.has(sessionId))
      throw new OverseerError("refused", `${LIMITS.acpSessions} sessions are open. Close one first.`);
    threads.get(sessionId)?.close();
    const thread = new Thread({ host, client, sessionId, agent: id });
    threads.set(sessionId, thread);
    await thread.open(isReplayed);
  }

  function threadOf(sessionId: string): Thread {
    const thread = threads.get(sessionId);
    if (thread) return thread;
    throw new OverseerError("invalid", "sessionId: that session is not open. Create or load it first.");
  }

  const connection = acp
    .agent({ name: "overseer" })
    .onRequest("initialize", () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentInfo: { name: "overseer", title: "Overseer", version: VERSION },
      agentCapabilities: CAPABILITIES,
    }))
    .onRequest("session/new", ({ client }) =>
      withReason(async () => {
        const sessionId = `${await defaultAgent()}:${randomUUID()}`;
        await attach(sessionId, client, false);
        return { sessionId };
      }),
    )
    .onRequest("session/load", ({ params, client }) =>
      withReason(() => attach(params.sessionId, client, true).then(() => ({}))),
    )
    .onRequest("session/list", ({ params }) =>
      withReason(async () => ({
        sessions: (await offered()).map(({ id, name }) => ({
          sessionId: id,
          title: name,
          cwd: params.cwd ?? process.cwd(),
        })),
      })),
    )
    .onRequest("session/prompt", ({ params }) =>
      withReason(async () => ({ stopReason: await threadOf(params.sessionId).prompt(params.prompt) })),
    )
    .onRequest("session/close", ({ params }) => {
      threads.get(params.sessionId)?.close();
      threads.delete(params.sessionId);
      return {};
    })
    .onNotification("session/cancel", ({ params }) => threads.get(params.sessionId)?.cancel())
    .connect(
      acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin), {
        maxMessageBytes: LIMITS.acpLineBytes,
      }),
    );
  await connection.closed;
  for (const thread of threads.values()) thread.close();
  if (connection.signal.reason instanceof acp.MessageTooLargeError)
    throw new OverseerError("invalid", `A message must be at most ${LIMITS.acpLineBytes} bytes.`);
}
