import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport, SseError } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { HOUR_MS, MINUTE_MS } from "../../base/clock";
import { messageOf } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import { VERSION } from "../../base/version";
import type { RemoteServer } from "./definition";
import { statusOf } from "./explaining";
import { NeedsSignIn, type SignIns } from "./sign-ins";

// The first start of a command may download it.
const START_LIMIT_MS = 2 * MINUTE_MS;
export const MOST_TOOLS = 500;
// How a server of the older kind answers the newer transport.
const WRONG_TRANSPORT = [400, 404, 405];

export interface ClientEvents {
  /** Aborting it ends the connection, even while it opens. */
  ended: AbortSignal;
  onLost(error: Error): void;
  onToolsChanged(): void;
}

export type OpenClient = Awaited<ReturnType<typeof open>>;

async function open(transport: Transport, { ended, onToolsChanged }: ClientEvents) {
  const client = new Client({ name: "overseer", version: VERSION });
  client.fallbackNotificationHandler = async ({ method }) => {
    if (method === "notifications/tools/list_changed") onToolsChanged();
  };
  ended.throwIfAborted();
  ended.addEventListener("abort", () => void client.close().catch(() => {}));
  await client.connect(transport, { timeout: START_LIMIT_MS });
  const offers = client.getServerCapabilities() ?? {};
  return {
    client,
    offers,
    instructions: client.getInstructions(),
    ask: (method: string, params: Record<string, unknown> | undefined, signal: AbortSignal) =>
      client.request({ method, params }, ResultSchema, { signal, timeout: HOUR_MS }),
    async listTools() {
      let page = offers.tools ? await client.listTools() : { tools: [], nextCursor: undefined };
      const tools = [...page.tools];
      while (page.nextCursor && page.tools.length > 0 && tools.length < MOST_TOOLS) {
        page = await client.listTools({ cursor: page.nextCursor });
        tools.push(...page.tools);
      }
      return tools.slice(0, MOST_TOOLS);
    },
  };
}

/** The SDK's own transport would start the process itself, outside the sandbox and our record of it. */
export function openLocal(child: ChildProcessWithoutNullStreams, events: ClientEvents): Promise<OpenClient> {
  const buffer = new ReadBuffer();
  let lastWords = "";
  const transport: Transport = {
    async start() {},
    send: async (message) => void child.stdin.write(serializeMessage(message)),
    close: async () => transport.onclose?.(),
  };
  child.stderr.setEncoding("utf8").on("data", (text) => {
    lastWords = (lastWords + text).slice(-LIMITS.text);
  });
  child.stdout.on("data", (chunk: Buffer) => {
    try {
      buffer.append(chunk);
    } catch (error) {
      return events.onLost(new Error(`It sent too much at once: ${messageOf(error)}`));
    }
    for (let isEmpty = false; !isEmpty; ) {
      try {
        const message = buffer.readMessage();
        if (message) transport.onmessage?.(message);
        isEmpty = !message;
      } catch {
        // Servers print banners and logs here too.
      }
    }
  });
  child.once("close", (code, signal) =>
    events.onLost(new Error(`It ${signal ? `was ended by ${signal}` : `exited with code ${code}`}. ${lastWords}`)),
  );
  return open(transport, events);
}

export async function openRemote({ url, headers }: RemoteServer, signIns: SignIns, events: ClientEvents) {
  const hasOwnToken = new Headers(headers).has("authorization");
  // The older transport reports only that its stream failed.
  let wasRefused = false;
  const signedFetch = (target: string | URL, init?: RequestInit) =>
    signIns.fetch(url, target, init).catch((error: unknown) => {
      wasRefused = error instanceof NeedsSignIn;
      throw error;
    });
  const options = { requestInit: { headers }, fetch: hasOwnToken ? fetch : signedFetch };
  try {
    return await open(new StreamableHTTPClientTransport(new URL(url), options), events);
  } catch (error) {
    if (!WRONG_TRANSPORT.includes(statusOf(error) ?? 0)) throw error;
  }
  const opened = await open(new SSEClientTransport(new URL(url), options), events).catch((error: unknown) => {
    throw wasRefused ? new NeedsSignIn() : error;
  });
  // It would open its stream again by itself, as a session that was never initialized.
  opened.client.onerror = (error) => error instanceof SseError && events.onLost(new Error("It closed the connection."));
  return opened;
}
