import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { SECOND_MS } from "../base/clock";
import { codeOf, OverseerError } from "../base/errors";
import { LIMITS } from "../base/limits";
import type { Log } from "../base/log";
import { HEADERS, proofOf } from "./endpoint";
import { requireLocalOrigin } from "./http-request";
import { logIfFault, refuseUnreadable, sendError } from "./http-response";
import { OpenConnections } from "./open-connections";
import { route, type Served } from "./routes";

const BOUNDS = {
  keepAliveTimeout: LIMITS.idleConnectionSeconds * SECOND_MS,
  maxHeaderSize: LIMITS.headerBytes,
  headersTimeout: LIMITS.headerSeconds * SECOND_MS,
  requestTimeout: LIMITS.requestSeconds * SECOND_MS,
};
// Made once, since an abort with no reason captures a stack, and every request ends in one.
const CALLER_LEFT = new DOMException("The caller left.", "AbortError");

/** The host's loopback server. It listens before the store is open, and requests wait for `serve`. */
export class HttpServer {
  port = 0;
  readonly connections = new OpenConnections();
  private readonly server: Server = createServer(BOUNDS, (request, response) => void this.answer(request, response))
    .on("connection", (socket) => this.connections.add(socket))
    .on("clientError", refuseUnreadable);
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
      await once(this.server.listen(port, "127.0.0.1"), "listening");
    } catch (error) {
      if (codeOf(error) === "EADDRINUSE" || codeOf(error) === "EACCES") return false;
      throw error;
    }
    // Such as having no descriptor left for a connection, which must not end the host.
    this.server.on("error", (error) => this.log("error", `The server failed to take a call: ${error.message}`));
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
    const left = new AbortController();
    response.on("close", () => left.abort(CALLER_LEFT));
    try {
      requireLocalOrigin(request, this.port);
      if (!request.url?.startsWith("/")) throw new OverseerError("invalid", "path: must begin with a slash.");
      const url = new URL(this.url + request.url);
      const onAdmitted = () => this.connections.spare(response);
      if (url.pathname !== "/hello")
        return await route(await this.served, { url, request, response, abandoned: left.signal, onAdmitted });
      const proof = proofOf({ secret: this.secret, url: this.url }, url.searchParams.get("nonce") ?? "");
      response.writeHead(204, { [HEADERS.proof]: proof }).end();
    } catch (error) {
      if (request.socket.destroyed) return;
      logIfFault(this.log, request.url ?? "", error);
      sendError(response, error);
    }
  }
}
