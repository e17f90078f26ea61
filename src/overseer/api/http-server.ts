import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { codeOf, type ErrorCode, messageOf, OverseerError } from "../base/errors";
import type { Log } from "../base/log";
import type { Windows } from "../windows/windows";
import type { Changes } from "./changes";
import type { Dispatcher } from "./dispatcher";
import { HEADERS, proofOf } from "./endpoint";
import type { HostEvent } from "./host-events";
import { bodyOf, headersOf, requireLocalOrigin } from "./http-request";
import type { Identities } from "./identities";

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

export interface Served {
  dispatcher: Dispatcher;
  identities: Identities;
  changes: Changes;
  windows: Windows;
}

/** The host's loopback server. It listens before the store is open, and requests wait for `serve`. */
export class HttpServer {
  port = 0;
  private readonly server: Server = createServer((request, response) => void this.answer(request, response));
  private readonly served: Promise<Served>;
  serve!: (served: Served) => void;

  constructor(
    private readonly secret: string,
    private readonly log: Log,
  ) {
    this.served = new Promise((resolve) => {
      this.serve = resolve;
    });
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** False when another program has the port. */
  async listen(port: number): Promise<boolean> {
    try {
      await new Promise<void>((resolve, reject) =>
        this.server.once("error", reject).listen(port, "127.0.0.1", resolve),
      );
    } catch (error) {
      if (codeOf(error) === "EADDRINUSE" || codeOf(error) === "EACCES") return false;
      throw error;
    }
    const address = this.server.address();
    this.port = typeof address === "object" && address ? address.port : port;
    return true;
  }

  /** Callers in mid-call lose their connection, and repeat the call with the next host. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      requireLocalOrigin(request, this.port);
      const url = new URL(request.url ?? "/", this.url);
      if (url.pathname !== "/hello") return await this.route(url, request, response);
      response
        .writeHead(204, {
          [HEADERS.proof]: proofOf({ secret: this.secret, url: this.url }, url.searchParams.get("nonce") ?? ""),
        })
        .end();
    } catch (error) {
      if (request.socket.destroyed) return;
      if (!(error instanceof OverseerError))
        this.log("error", `${request.url}: ${error instanceof Error ? error.stack : error}`);
      const code = error instanceof OverseerError ? error.code : "internal";
      if (response.headersSent) response.destroy();
      else sendJson(response, STATUS[code], { error: { code, message: messageOf(error) } });
    }
  }

  private async route(
    { pathname, searchParams }: URL,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const left = new AbortController();
    response.on("close", () => left.abort());
    const served = await this.served;
    const { secret, pid, ...headers } = headersOf(request);
    const identity = await served.identities.identify(secret, pid);
    const call = { identity, requestKey: headers.requestKey, abandoned: left.signal };
    const method = pathname === "/events" ? "GET" : "POST";
    if (pathname !== "/events" && pathname !== "/mcp" && !pathname.startsWith("/operations/")) {
      throw new OverseerError(
        "not-found",
        "There is no such route. Use POST /operations/NAME, POST /mcp or GET /events.",
      );
    }
    if (request.method !== method) {
      response.setHeader("allow", method);
      return sendJson(response, 405, { error: { code: "invalid", message: `method: use ${method}.` } });
    }
    if (pathname === "/events") {
      if (identity.role !== "person") throw new OverseerError("forbidden", "Only the person may follow events.");
      return streamEvents(served, searchParams.get("window"), response, left.signal);
    }
    const body = await bodyOf(request);
    if (pathname === "/mcp") {
      const { serveMcp } = await import("./mcp");
      return serveMcp(served.dispatcher, served.identities, { ...headers, ...call, request, response, body });
    }
    sendJson(
      response,
      200,
      await served.dispatcher.call({ ...call, name: pathname.slice("/operations/".length), input: body }),
    );
  }
}

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const text = JSON.stringify(body);
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "content-length": Buffer.byteLength(text),
  });
  response.end(text);
}

/** A window is present for as long as this stream is open. */
function streamEvents(
  { changes, windows }: Served,
  window: string | null,
  response: ServerResponse,
  left: AbortSignal,
): void {
  if (left.aborted) return;
  const send = (event: HostEvent) => {
    // A frozen window reads nothing. Dropped, it joins again and refetches everything.
    if (response.writableLength > 1_000_000) response.destroy();
    else response.write(`${JSON.stringify(event)}\n`);
  };
  response.on(
    "close",
    changes.listen((topics) => send({ type: "changed", topics: [...topics] })),
  );
  if (window)
    response.on(
      "close",
      windows.join(window, (prompted) => send({ type: "prompted", ...prompted })),
    );
  response.writeHead(200, { "content-type": "application/x-ndjson" }).flushHeaders();
}
