import { readSync } from "node:fs";
import { LIMITS } from "../overseer/base/limits";

const CHUNK_BYTES = 64 * 1024;

/** One that is too large is read to its end and dropped, since a broken pipe would show in the agent. */
export async function readPayload(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const take = (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= LIMITS.hookPayloadBytes) chunks.push(chunk);
  };
  // A stream takes milliseconds to set up, so it is only for an input that cannot be waited on.
  if (!readAtOnce(take)) for await (const chunk of process.stdin) take(chunk);
  const text = bytes > LIMITS.hookPayloadBytes ? "" : Buffer.concat(chunks).toString();
  return text.startsWith("\ufeff") ? text.slice(1) : text;
}

/** Whether it reached the end. */
function readAtOnce(take: (chunk: Buffer) => void): boolean {
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const size = readSync(0, chunk);
      if (size === 0) return true;
      take(chunk.subarray(0, size));
    }
  } catch {
    return false;
  }
}
