import type { Disk } from "./disk";
import { NEWLINE } from "./files";

const CHUNK_BYTES = 64 * 1024;

/** The lines before offset `end`, last first, each with its own offset. It reads only as far as it is asked. */
export function* linesBackwards(disk: Disk, path: string, end: number): Generator<{ text: string; start: number }> {
  let laterParts: Buffer[] = [];
  for (let chunkEnd = end; chunkEnd > 0; chunkEnd -= CHUNK_BYTES) {
    const chunkStart = Math.max(0, chunkEnd - CHUNK_BYTES);
    let chunk = disk.readPart(path, chunkStart, chunkEnd);
    for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = chunk.lastIndexOf(NEWLINE)) {
      yield { text: Buffer.concat([chunk.subarray(at + 1), ...laterParts]).toString(), start: chunkStart + at + 1 };
      laterParts = [];
      chunk = chunk.subarray(0, at);
    }
    laterParts.unshift(chunk);
  }
  yield { text: Buffer.concat(laterParts).toString(), start: 0 };
}
