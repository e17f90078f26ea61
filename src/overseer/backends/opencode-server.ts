import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { SECOND_MS } from "../base/clock";
import { newSecret } from "../base/ids";
import { parseJson } from "./parse-json";
import { type Diagnosis, kindOfHttpStatus, type TurnReview } from "./quirks";
import { addTokens, NO_TOKENS, tokenCount } from "./turn-usage";

const ANSWER_LIMIT_MS = 10 * SECOND_MS;
const MESSAGES_PER_TURN = 500;
const QUOTA_CODES = ["insufficient_quota", "usage_limit_reached", "FreeUsageLimitError", "GoUsageLimitError"];

const apiError = z.object({ statusCode: z.int().optional(), responseBody: z.string().optional() });
const errorBody = z.object({ error: z.object({ type: z.string().optional(), resets_at: z.number().optional() }) });
const message = z.object({
  info: z.object({
    role: z.string(),
    time: z.object({ created: z.number() }),
    summary: z.unknown().optional(),
    error: z.object({ name: z.string(), data: apiError.catch({}) }).optional(),
    tokens: z
      .object({
        input: tokenCount,
        output: tokenCount,
        reasoning: tokenCount,
        cache: z.object({ read: tokenCount, write: tokenCount }),
      })
      .optional(),
  }),
});

/**
 * Over ACP, OpenCode gives the tokens of a turn's last model call only, one error for all of its provider's, and no
 * word of compaction. The same process serves its own API on loopback, which has all three.
 */
export async function openCodeServer(folder: string) {
  const [port, password] = [await freePort(), newSecret()];
  // OpenCode stamps its messages with the system's time, whatever our clock says.
  let countedUntil = Date.now();

  async function replies(sessionId: string) {
    const query = new URLSearchParams({ directory: folder, limit: String(MESSAGES_PER_TURN) });
    const url = `http://127.0.0.1:${port}/session/${encodeURIComponent(sessionId)}/message?${query}`;
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = { auth: `opencode:${password}`, agent: false, signal: AbortSignal.timeout(ANSWER_LIMIT_MS) };
      get(url, options, resolve).on("error", reject);
    });
    const all = z.array(message).parse(await json(response));
    return all.map(({ info }) => info).filter(({ role, time }) => role === "assistant" && time.created > countedUntil);
  }

  return {
    args: ["--hostname", "127.0.0.1", "--port", String(port)],
    env: { OPENCODE_SERVER_USERNAME: "opencode", OPENCODE_SERVER_PASSWORD: password },
    /** Empty when the API is out of reach, as under a custom command that runs it elsewhere. */
    async reviewTurn(sessionId: string): Promise<TurnReview> {
      const fresh = await replies(sessionId).catch(() => undefined);
      countedUntil = Date.now();
      if (!fresh) return {};
      const tokens = fresh
        .flatMap(({ tokens }) => tokens ?? [])
        .map(({ input, output, reasoning, cache }) => ({
          inputTokens: input + cache.write,
          outputTokens: output + reasoning,
          cachedTokens: cache.read,
        }));
      const error = fresh.at(-1)?.error;
      return {
        tokens: tokens.reduce(addTokens, NO_TOKENS),
        compacted: fresh.some((reply) => reply.summary === true && !reply.error),
        failure: error?.name === "APIError" ? diagnosisOf(error.data) : undefined,
      };
    },
  };
}

function diagnosisOf({ statusCode, responseBody = "" }: z.infer<typeof apiError>): Diagnosis {
  const { type = "", resets_at } = parseJson(errorBody, responseBody)?.error ?? {};
  if (QUOTA_CODES.includes(type)) return { kind: "limit", resetAt: resets_at && resets_at * SECOND_MS };
  // With no status, the provider was never reached.
  return { kind: statusCode === undefined ? "provider" : kindOfHttpStatus(statusCode) };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
