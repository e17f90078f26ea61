import { LIMITS } from "../overseer/base/limits";

/** One that is too large is read to its end and dropped, since a broken pipe would show in the agent. */
export async function readPayload(input: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    bytes += chunk.length;
    if (bytes <= LIMITS.hookPayloadBytes) chunks.push(chunk);
  }
  return bytes > LIMITS.hookPayloadBytes ? "" : new TextDecoder().decode(Buffer.concat(chunks));
}
