import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { InvalidGrantError, InvalidTokenError, ServerError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { sampleServer } from "./sample-server.cjs";

export const LOCAL_SERVER = { command: process.execPath, args: [join(__dirname, "sample-server.cjs")] };

/** The sample server on loopback: streamable HTTP at `/mcp`, the older transport at `/sse`, and the SDK's OAuth. */
export async function startHostedServer({ needsToken = false } = {}) {
  const app = createMcpExpressApp();
  const http = createServer(app);
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(http.address() as { port: number }).port}`;
  const hosted = {
    url,
    /** Those that it takes now. Clear one to have them run out. A refresh token works once. */
    accessTokens: new Set<string>(),
    refreshTokens: new Set<string>(),
    everIssued: [] as string[],
    renewals: 0,
    isAuthorityDown: false,
    /** Clear it to lose them, as a restart does. */
    sessions: new Map(),
    async stop() {
      http.closeAllConnections();
      await new Promise((resolve) => http.close(resolve));
    },
  };

  function issue() {
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    hosted.accessTokens.add(access_token);
    hosted.refreshTokens.add(refresh_token);
    hosted.everIssued.push(access_token, refresh_token);
    return { access_token, refresh_token, token_type: "bearer", expires_in: 300 };
  }
  const [clients, challenges] = [new Map(), new Map()];
  const provider = {
    clientsStore: { getClient: (id) => clients.get(id), registerClient: (it) => clients.set(it.client_id, it) && it },
    async authorize(_client, { redirectUri, state, codeChallenge }, response) {
      const code = randomUUID();
      challenges.set(code, codeChallenge);
      response.redirect(`${redirectUri}?${new URLSearchParams({ code, state })}`);
    },
    challengeForAuthorizationCode: async (_client, code) => challenges.get(code),
    exchangeAuthorizationCode: async () => issue(),
    async exchangeRefreshToken(_client, token) {
      if (hosted.isAuthorityDown) throw new ServerError("Down for now");
      if (!hosted.refreshTokens.delete(token)) throw new InvalidGrantError("Used or revoked");
      hosted.renewals++;
      return issue();
    },
    async verifyAccessToken(token) {
      if (!hosted.accessTokens.has(token)) throw new InvalidTokenError(`Unknown token ${token}`);
      return { token, clientId: "any", scopes: [], expiresAt: Number.MAX_SAFE_INTEGER };
    },
  };
  if (needsToken) {
    app.use(mcpAuthRouter({ provider, issuerUrl: new URL(url) }));
    app.use(["/mcp", "/messages"], requireBearerAuth({ verifier: provider }));
    app.get("/sse", requireBearerAuth({ verifier: provider }));
  }

  app.all("/mcp", async (request, response) => {
    const id = request.headers["mcp-session-id"];
    if (id && !hosted.sessions.has(id)) return response.sendStatus(404);
    const transport =
      hosted.sessions.get(id) ??
      new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (made) => void hosted.sessions.set(made, transport),
      });
    if (!id) await sampleServer().connect(transport);
    await transport.handleRequest(request, response, request.body);
  });
  app.get("/sse", async (_request, response) => {
    const transport = new SSEServerTransport("/messages", response);
    hosted.sessions.set(transport.sessionId, transport);
    await sampleServer().connect(transport);
  });
  app.post("/messages", (request, response) => {
    const transport = hosted.sessions.get(request.query.sessionId);
    return transport ? transport.handlePostMessage(request, response, request.body) : response.sendStatus(404);
  });
  return hosted;
}
