import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { Socket } from "node:net";
import { codeOf, OverseerError } from "../base/errors";
import { homePaths } from "../base/home";
import { stillRunning } from "../base/process-table";
import { isOlder, PROTOCOL, VERSION } from "../base/version";
import { type Endpoint, HEADERS, portOf, proofOf, readEndpoint } from "./endpoint";
import { type Answer, exchange, requestText } from "./exchange";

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

/**
 * Sends one request, on a connection where the host has first proved itself. No proxy setting applies to it.
 * The caller destroys the answer's socket when it has read enough.
 */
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
    return { endpoint, answer: await send(socket, endpoint, secret, request) };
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

async function provenSocket(home: string, endpoint: Endpoint, limitMs: number): Promise<Socket> {
  if (endpoint.protocol !== PROTOCOL) throw new OverseerError("version", whichToUpdate(endpoint));
  // Not `net.connect`, which the editor wraps in a look at its proxy settings.
  const socket = new Socket().setNoDelay().connect(portOf(endpoint), "127.0.0.1");
  // After an error it closes, which every reader notices.
  socket.on("error", () => {});
  try {
    const nonce = randomBytes(16).toString("hex");
    const hello = requestText(`GET /hello?nonce=${nonce} HTTP/1.1`, { Host: `127.0.0.1:${portOf(endpoint)}` });
    const answer = await within(limitMs, endpoint, exchange(socket, hello));
    if (answer?.headers.get(HEADERS.proof) !== proofOf(endpoint, nonce)) throw noHost(home);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function send(socket: Socket, endpoint: Endpoint, secret: string, request: HostRequest): Promise<Answer> {
  const { method, path, body = "", signal } = request;
  const headers = {
    Host: `127.0.0.1:${portOf(endpoint)}`,
    authorization: `Bearer ${secret}`,
    "content-type": "application/json",
    "content-length": Buffer.byteLength(body),
    ...request.headers,
  };
  if (signal?.aborted) throw new HostLost();
  const leave = () => socket.destroy();
  signal?.addEventListener("abort", leave);
  socket.on("close", () => signal?.removeEventListener("abort", leave));
  const text = requestText(`${method} ${path} HTTP/1.0`, headers, body);
  const answer = await within(request.answerLimitMs, endpoint, exchange(socket, text));
  if (!answer) throw new HostLost();
  return answer;
}

function within<Result>(limitMs: number, endpoint: Endpoint, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(notResponding(endpoint)), limitMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
