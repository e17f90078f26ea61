import { type ServerResponse, STATUS_CODES } from "node:http";
import { type Duplex, finished } from "node:stream";
import { codeOf, type ErrorCode, messageOf, OverseerError } from "../base/errors";
import { LIMITS } from "../base/limits";
import type { Log } from "../base/log";

const STATUS: Record<ErrorCode, number> = {
  invalid: 400,
  version: 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  refused: 409,
  "too-many": 429,
  internal: 500,
  "no-host": 503,
  "not-responding": 503,
  storage: 507,
};

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const text = JSON.stringify(body);
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "content-length": Buffer.byteLength(text),
  });
  if (response.req.complete) return void response.end(text);
  // Ending may close the connection, and a caller who is still sending would see a broken pipe and not the reason.
  response.write(text);
  finished(response.req.resume(), () => response.end());
}

export function sendError(response: ServerResponse, error: unknown): void {
  const code = error instanceof OverseerError ? error.code : "internal";
  if (response.headersSent) response.destroy();
  else sendJson(response, STATUS[code], { error: { code, message: messageOf(error) } });
}

const UNREADABLE: Record<string, [status: number, message: string]> = {
  HPE_HEADER_OVERFLOW: [431, `headers: must be at most ${LIMITS.headerBytes} bytes.`],
  ERR_HTTP_REQUEST_TIMEOUT: [
    408,
    `request: send its headers within ${LIMITS.headerSeconds} s, and all of it within ${LIMITS.requestSeconds} s.`,
  ],
};

/** For what never became a request. Node's own answer would have no reason in it. */
export function refuseUnreadable(error: Error, socket: Duplex): void {
  const [status, message] = UNREADABLE[codeOf(error) ?? ""] ?? [400, "request: is not HTTP/1.1."];
  const text = JSON.stringify({ error: { code: "invalid", message } });
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\ncontent-length: ${text.length}\r\nconnection: close`;
  if (socket.writable) socket.write(`${head}\r\ncontent-type: application/json\r\n\r\n${text}`);
  socket.destroy();
}

/** A refusal is the caller's business. Anything else is a fault of ours, and its stack belongs in the log. */
export function logIfFault(log: Log, during: string, error: unknown): void {
  if (!(error instanceof OverseerError)) log("error", `${during}: ${error instanceof Error ? error.stack : error}`);
}
