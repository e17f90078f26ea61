import { request } from "node:http";
import { text } from "node:stream/consumers";
import { readCredential } from "../../../src/overseer/api/connection";
import { operationTable } from "../../../src/overseer/api/operations";
import type { Operation } from "../../../src/overseer/base/operation";

/** The definitions alone. No handler of these is called, so they need nothing. */
export const OPERATIONS: [string, Operation][] = Object.entries(operationTable({} as never));

/** One request exactly as given, which our own client would never send. */
export function send(host, path: string, { method = "POST", secret = "", headers = {}, body = "" as unknown } = {}) {
  const all = { ...(secret && { authorization: `Bearer ${secret}` }), ...headers };
  return new Promise<{ status: number; code?: string; message?: string; json }>((resolve, reject) => {
    request(host.url, { path, method, headers: all, agent: false }, async (response) => {
      const json = JSON.parse((await text(response)) || "null");
      resolve({ status: response.statusCode, ...json?.error, json });
    })
      .on("error", reject)
      .end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
}

/** Starts the overseer, and gives a credential of each role. */
export async function credentialsOf(host) {
  const backend = await host.startOverseer();
  return {
    person: readCredential(host.home, "person"),
    agent: readCredential(host.home, "agent"),
    overseer: credentialOfRun(backend),
    backend,
  };
}

export function credentialOfRun(backend): string {
  return backend.opened.at(-1).params.mcpServers[0].headers[0].value.replace("Bearer ", "");
}
