import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { ClientRequest, type IncomingMessage } from "node:http";
import { connect, type Socket } from "node:net";
import { codeOf, OverseerError } from "../base/errors";
import { homePaths } from "../base/home";
import { stillRunning } from "../base/process-table";
import { isOlder, PROTOCOL, VERSION } from "../base/version";
import { type Endpoint, HEADERS, portOf, proofOf, readEndpoint } from "./endpoint";

/** One of the home's two credential files, or a managed session's own. */
export type Credential = "person" | "agent" | { secret: string };

export interface HostRequest {
  method: "GET" | "POST";
  path: string;
  headers?: Record<string, string>;
  body?: string;
  /** How long the host may take to prove itself, and then to begin its answer. */
  proofLimitMs: number;
  answerLimitMs: number;
  signal?: AbortSignal | undefined;
}

/** The connection broke after the request was sent, so it may have taken effect. */
export class HostLost extends OverseerError {
  constructor() {
    super(
      "no-host",
      "The host went away in the middle of the call. Check whether it took effect before you repeat it.",
    );
  }
}

function noHost(home: string): OverseerError {
  return new OverseerError("no-host", `No host is running for ${home}. Open the editor, or run "overseer daemon".`);
}

export function whichToUpdate({ version, protocol, kind }: Endpoint): string {
  const host = kind === "daemon" ? "restart the daemon" : "reload the window that runs it";
  return (protocol === PROTOCOL ? isOlder(version, VERSION) : protocol < PROTOCOL)
    ? `The host is version ${version} and this is ${VERSION}. Update the host: ${host}.`
    : `The host is version ${version} and this is ${VERSION}. Update this side: reload this window, or install the newer overseer command.`;
}

/** Sends one request, on a connection where the host has first proved itself. No proxy setting applies to it. */
export async function requestHost(home: string, credential: Credential, request: HostRequest) {
  const endpoint = readEndpoint(home);
  // A sandboxed agent, which has a secret of its own, cannot see the host's process.
  if (!endpoint || (typeof credential === "string" && !isAlive(endpoint.pid))) throw noHost(home);
  const socket = await provenSocket(home, endpoint, request.proofLimitMs).catch(async (error: unknown) => {
    // The file outlives a crash, and its pid may be another program's by now. That one must not be blamed.
    const isStale = codeOf(error) !== "no-host" && (await stillRunning([endpoint])).length === 0;
    throw isStale ? noHost(home) : error;
  });
  try {
    const secret = typeof credential === "string" ? readCredential(home, credential) : credential.secret;
    return { endpoint, response: await send(socket, endpoint, secret, request) };
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export function readCredential(home: string, role: "person" | "agent"): string {
  const path = homePaths(home).credential(role);
  try {
    return readFileSync(path, "utf8").trim();
  } catch (cause) {
    throw new OverseerError(
      "unauthorized",
      `Could not read ${path} (${codeOf(cause)}). A running host puts it back within 30 seconds.`,
    );
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export function notResponding({ pid }: Endpoint): OverseerError {
  return new OverseerError(
    "not-responding",
    `The host (process ${pid}) is not responding. If it stays so, end that process.`,
  );
}

function provenSocket(home: string, endpoint: Endpoint, limitMs: number): Promise<Socket> {
  return new Promise((resolve, reject) => {
    if (endpoint.protocol !== PROTOCOL) return reject(new OverseerError("version", whichToUpdate(endpoint)));
    const port = portOf(endpoint);
    const nonce = randomBytes(16).toString("hex");
    const socket = connect({ host: "127.0.0.1", port, noDelay: true });
    const fail = (error: Error) => {
      clearTimeout(timer);
      socket.destroy();
      reject(error);
    };
    const timer = setTimeout(() => fail(notResponding(endpoint)), limitMs);
    const onGone = () => fail(noHost(home));
    let head = "";
    const onData = (bytes: Buffer) => {
      head += bytes.toString("latin1");
      if (!head.includes("\r\n\r\n") && head.length < 4096) return;
      if (!head.includes(`${HEADERS.proof}: ${proofOf(endpoint, nonce)}\r\n`)) return onGone();
      clearTimeout(timer);
      socket.off("data", onData).off("close", onGone);
      resolve(socket);
    };
    socket.on("data", onData).on("close", onGone).on("error", onGone);
    socket.write(`GET /hello?nonce=${nonce} HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\n\r\n`);
  });
}

function send(socket: Socket, endpoint: Endpoint, secret: string, request: HostRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    // The editor patches http.request to follow its proxy settings, but not this constructor.
    const outgoing = new ClientRequest({
      createConnection: () => socket,
      method: request.method,
      path: request.path,
      signal: request.signal,
      headers: {
        host: `127.0.0.1:${portOf(endpoint)}`,
        authorization: `Bearer ${secret}`,
        "content-type": "application/json",
        ...request.headers,
      },
    });
    const timer = setTimeout(() => reject(notResponding(endpoint)), request.answerLimitMs);
    outgoing.on("response", resolve).on("error", () => reject(new HostLost()));
    outgoing.on("response", () => clearTimeout(timer)).on("close", () => clearTimeout(timer));
    outgoing.end(request.body);
  });
}
