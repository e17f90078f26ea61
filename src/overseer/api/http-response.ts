import type { ServerResponse } from "node:http";
import { type ErrorCode, messageOf, OverseerError } from "../base/errors";
import type { Log } from "../base/log";

const STATUS: Record<ErrorCode, number> = {
  invalid: 400,
  version: 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  refused: 409,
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
  response.end(text);
}

export function sendError(response: ServerResponse, error: unknown): void {
  const code = error instanceof OverseerError ? error.code : "internal";
  if (response.headersSent) response.destroy();
  else sendJson(response, STATUS[code], { error: { code, message: messageOf(error) } });
}

/** A refusal is the caller's business. Anything else is a fault of ours, and its stack belongs in the log. */
export function logIfFault(log: Log, during: string, error: unknown): void {
  if (!(error instanceof OverseerError)) log("error", `${during}: ${error instanceof Error ? error.stack : error}`);
}
