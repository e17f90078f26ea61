import { createHmac } from "node:crypto";
import * as z from "zod/mini";
import { homePaths } from "../base/home";
import { readJsonFile } from "../install/files";

const endpoint = z.object({
  url: z.string().check(z.regex(/^http:\/\/127\.0\.0\.1:\d{1,5}$/)),
  pid: z.int().check(z.positive()),
  startedAt: z.string(),
  kind: z.string(),
  version: z.string(),
  protocol: z.int(),
  /** What the host proves that it knows. It is never sent. */
  secret: z.string(),
});

/** The contents of `endpoint.json`. Every version keeps these fields, so that any two can at least name each other. */
export type Endpoint = z.infer<typeof endpoint>;

export function readEndpoint(home: string): Endpoint | undefined {
  try {
    return endpoint.parse(readJsonFile(homePaths(home).endpoint));
  } catch {
    return undefined;
  }
}

export function portOf({ url }: Pick<Endpoint, "url">): number {
  return Number(url.slice(url.lastIndexOf(":") + 1));
}

/** It covers the address, so a stranger on another port cannot pass the question on to the real host. */
export function proofOf({ secret, url }: Pick<Endpoint, "secret" | "url">, nonce: string): string {
  return createHmac("sha256", secret).update(`${url} ${nonce}`).digest("hex");
}

export const HEADERS = {
  proof: "overseer-proof",
  /** The caller's process. It can only lower the caller's rights. */
  pid: "overseer-pid",
  /** The managed run that the caller's process belongs to. It too can only lower the caller's rights. */
  run: "overseer-run",
  /** Likewise, the terminal agent that it belongs to. */
  agentPid: "overseer-agent-pid",
  /** The working folder of `overseer mcp`, percent-encoded. */
  folder: "overseer-folder",
  /** A call that is repeated with the same key takes effect once. */
  requestKey: "idempotency-key",
  mcpSession: "mcp-session-id",
} as const;
