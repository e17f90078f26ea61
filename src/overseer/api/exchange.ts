// The little of HTTP that a client needs for our own host. Node's client would cost a hook a third of its time.
import type { Socket } from "node:net";
import { OverseerError } from "../base/errors";

const END_OF_HEAD = "\r\n\r\n";
const LONGEST_HEAD_BYTES = 16 * 1024;

export interface Answer {
  status: number;
  /** By their names in small letters. */
  headers: Map<string, string>;
  /** What has come of the body. The socket is paused, and holds the rest. */
  start: Buffer;
  socket: Socket;
}

export function requestText(firstLine: string, headers: Record<string, string | number>, body = ""): string {
  const lines = [firstLine, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)];
  const unsafe = lines.find((line) => /[^ -~]/.test(line));
  if (unsafe) throw new OverseerError("invalid", `${/^[\w-]*/.exec(unsafe)}: must be printable ASCII, on one line.`);
  return lines.join("\r\n") + END_OF_HEAD + body;
}

/** Nothing when the connection ends, or is destroyed, before a whole head has come. */
export async function exchange(socket: Socket, request: string): Promise<Answer | undefined> {
  socket.write(request);
  let bytes: Buffer = Buffer.alloc(0);
  await readUntil(socket, (chunk) => {
    bytes = Buffer.concat([bytes, chunk]);
    return bytes.includes(END_OF_HEAD) || bytes.length > LONGEST_HEAD_BYTES;
  });
  const end = bytes.indexOf(END_OF_HEAD);
  const [firstLine = "", ...lines] = bytes.toString("latin1", 0, Math.max(0, end)).split("\r\n");
  if (!firstLine.startsWith("HTTP/1.")) return undefined;
  const headers: Answer["headers"] = new Map();
  for (const line of lines) {
    const colon = line.indexOf(":");
    headers.set(line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim());
  }
  return { status: Number(firstLine.split(" ")[1]), headers, start: bytes.subarray(end + END_OF_HEAD.length), socket };
}

/** Of an answer to HTTP/1.0, which never comes in chunks. Nothing when it is cut short, or pauses for `limitMs`. */
export async function wholeBody({ headers, start, socket }: Answer, limitMs: number): Promise<Buffer | undefined> {
  const expected = Number(headers.get("content-length") ?? Number.POSITIVE_INFINITY);
  if (start.length >= expected) return start;
  const chunks = [start];
  let size = start.length;
  socket.setTimeout(limitMs, () => socket.destroy());
  const isWhole = await readUntil(socket, (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    return size >= expected;
  });
  return isWhole || (socket.readableEnded && !headers.has("content-length")) ? Buffer.concat(chunks) : undefined;
}

/** False when the connection closed first. */
function readUntil(socket: Socket, isEnough: (chunk: Buffer) => boolean): Promise<boolean> {
  return new Promise((resolve) => {
    if (socket.destroyed) return resolve(false);
    const onClose = () => resolve(false);
    const onData = (chunk: Buffer) => {
      if (!isEnough(chunk)) return;
      socket.pause().off("data", onData).off("close", onClose);
      resolve(true);
    };
    socket.on("data", onData).on("close", onClose).resume();
  });
}
