import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { messageOf, OverseerError } from "../base/errors";
import { id, invalidInput, path } from "../base/fields";
import { LIMITS } from "../base/limits";
import { HEADERS } from "./endpoint";

const ourHeaders = z.object({
  authorization: z.string().optional(),
  [HEADERS.pid]: z.coerce.number().int().positive().optional(),
  [HEADERS.folder]: z
    .string()
    .transform((encoded) => new URLSearchParams(`f=${encoded}`).get("f"))
    .pipe(path)
    .optional(),
  [HEADERS.requestKey]: id.optional(),
  [HEADERS.mcpSession]: z.string().max(500).optional(),
});

export function headersOf(request: IncomingMessage) {
  const { data, error } = ourHeaders.safeParse(request.headers);
  if (error) throw invalidInput(error);
  return {
    secret: /^Bearer +(\S+)$/i.exec(data.authorization ?? "")?.[1],
    pid: data[HEADERS.pid],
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

export async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  // Read to the end even when it is too much, or the caller would see a broken pipe and not the reason.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    sizeBytes += chunk.length;
    if (sizeBytes <= LIMITS.requestBytes) chunks.push(chunk);
  }
  if (sizeBytes > LIMITS.requestBytes)
    throw new OverseerError("invalid", `body: must be at most ${LIMITS.requestBytes} bytes.`);
  // The decoder drops a byte order mark.
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  try {
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (error) {
    throw new OverseerError("invalid", `body: is not JSON (${messageOf(error)}).`);
  }
}
