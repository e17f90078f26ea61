import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { messageOf, OverseerError } from "../base/errors";
import { id, invalidInput, path } from "../base/fields";
import { LIMITS } from "../base/limits";
import { quick } from "../base/quick-schema";
import { oneLine } from "../base/text";
import { HEADERS } from "./endpoint";

// It drops a byte order mark. Another encoding is refused, or its accents would be stored as marks.
const UTF_8 = new TextDecoder("utf-8", { fatal: true });

const ourHeaders = z.object({
  authorization: z.string().optional(),
  [HEADERS.pid]: z.coerce.number().int().positive().optional(),
  [HEADERS.agentPid]: z.coerce.number().int().positive().optional(),
  [HEADERS.run]: id.optional(),
  [HEADERS.folder]: z
    .string()
    .transform((encoded) => new URLSearchParams(`f=${encoded}`).get("f"))
    .pipe(path)
    .optional(),
  [HEADERS.requestKey]: id.optional(),
  [HEADERS.mcpSession]: z.string().max(500).optional(),
});

export function headersOf(request: IncomingMessage) {
  const { data, error } = quick(ourHeaders).safeParse(request.headers);
  if (error) throw invalidInput(error);
  return {
    secret: /^Bearer +(\S+)$/i.exec(data.authorization ?? "")?.[1],
    from: { pid: data[HEADERS.pid], agentPid: data[HEADERS.agentPid], run: data[HEADERS.run] },
    folder: data[HEADERS.folder],
    requestKey: data[HEADERS.requestKey],
    mcpSession: data[HEADERS.mcpSession],
  };
}

/** Keeps web pages out, whether they name us directly or through a rebound DNS name. */
export function requireLocalOrigin({ headers: { host, origin } }: IncomingMessage, port: number): void {
  const ours = [`127.0.0.1:${port}`, `localhost:${port}`];
  if (!ours.includes(host?.toLowerCase() ?? "")) throw new OverseerError("forbidden", `Host: must be ${ours[0]}.`);
  if (origin !== undefined && !ours.some((each) => origin === `http://${each}`)) {
    throw new OverseerError("forbidden", "Origin: requests from web pages are refused.");
  }
}

export async function bodyOf(request: IncomingMessage): Promise<{ body: unknown; bytes: number }> {
  if (Number(request.headers["content-length"] ?? 0) > LIMITS.requestBytes) throw tooLarge();
  const bytes = await bytesOf(request);
  const body = parseJson(bytes);
  if (valuesIn(body, LIMITS.requestDepth) > LIMITS.requestValues)
    throw new OverseerError("invalid", `body: must hold at most ${LIMITS.requestValues} values.`);
  return { body, bytes: bytes.length };
}

/** The connection must outlast a refusal, to carry it. */
function bytesOf(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const take = (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LIMITS.requestBytes) return void chunks.push(chunk);
      request.off("data", take);
      chunks.length = 0;
      reject(tooLarge());
    };
    if (request.destroyed) return reject(request.errored);
    request.on("data", take).on("error", reject);
    request.on("end", () => resolve(Buffer.concat(chunks)));
  });
}

function tooLarge(): OverseerError {
  return new OverseerError("invalid", `body: must be at most ${LIMITS.requestBytes} bytes.`);
}

function parseJson(bytes: Buffer): unknown {
  try {
    const text = UTF_8.decode(bytes);
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (error) {
    throw new OverseerError("invalid", `body: is not JSON in UTF-8 (${oneLine(messageOf(error), 200)}).`);
  }
}

function valuesIn(value: unknown, depthLeft: number): number {
  if (typeof value !== "object" || value === null) return 1;
  if (depthLeft === 0) throw new OverseerError("invalid", `body: must be nested at most ${LIMITS.requestDepth} deep.`);
  return Object.values(value).reduce<number>((sum, each) => sum + valuesIn(each, depthLeft - 1), 1);
}
