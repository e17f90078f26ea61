import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { readCredential } from "../../../src/overseer/api/connection";
import { LIMITS } from "../../../src/overseer/base/limits";
import { eventually } from "../../support/eventually";
import { startTestHost, type TestHost } from "../../support/test-host";
import { send } from "./requests";

const ALERT = "/operations/inbox.alert";
const ROUTES = [`POST ${ALERT}`, "POST /mcp", "GET /events", "GET /hello?nonce=1", `OPTIONS ${ALERT}`, "GET /"];

describe("the HTTP server", () => {
  let host: TestHost;
  let secret: string;
  let port: string;
  const titles = async () => (await host.inbox()).map((card) => card.title);

  beforeEach(async () => {
    host = await startTestHost();
    secret = readCredential(host.home, "person");
    port = new URL(host.url).port;
  });

  it("refuses a foreign Origin or Host on every route, even with a credential", async () => {
    const foreign = [
      ...["https://site.example", "null", "", "http://127.0.0.1", `${host.url}.site.example`].map((origin) => ({
        origin,
      })),
      ...["site.example", `site.example:${port}`, "127.0.0.1", `localhost.site.example:${port}`].map((host) => ({
        host,
      })),
    ];
    for (const [method, path] of ROUTES.map((route) => route.split(" "))) {
      for (const headers of foreign) {
        const body = method === "POST" ? { title: "Forged" } : "";
        const { status, message } = await send(host, path, { method, secret, headers, body });
        assert.equal(status, 403, `${path} ${JSON.stringify(headers)}`);
        assert.match(message, "origin" in headers ? /^Origin: / : /^Host: /);
      }
    }
    const ours = { host: `LocalHost:${port}`, origin: host.url };
    await send(host, ALERT, { secret, headers: ours, body: { title: "Ours" } });
    assert.deepEqual(await titles(), ["Ours"]);
  });

  it("wants a credential on every route but the proof, and the person's for events", async () => {
    for (const [method, path] of ROUTES.map((route) => route.split(" ")))
      assert.equal((await send(host, path, { method })).status, path.startsWith("/hello") ? 204 : 401, path);
    const agent = readCredential(host.home, "agent");
    assert.equal((await send(host, "/events", { method: "GET", secret: agent })).status, 403);
  });

  it("says what is wrong with a body, on both routes that take one", async () => {
    const bodies = [
      ["title=Hello", /^body: is not JSON/],
      ['{"title": "cut', /^body: is not JSON/],
      [Buffer.from('{"title": "café"}', "latin1"), /^body: .*UTF-8/],
      [Buffer.from('\ufeff{"title": "wide"}', "utf16le"), /^body: .*UTF-8/],
      [`{"title": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`, /^body: must be nested at most/],
      [`{"title": "a"}${" ".repeat(LIMITS.requestBytes)}`, /^body: must be at most 2097152 bytes/],
    ] as const;
    for (const path of [ALERT, "/mcp"]) {
      for (const [body, expected] of bodies) {
        const { status, message } = await send(host, path, { secret, body });
        assert.equal(status, 400);
        assert.match(message, expected);
      }
      assert.match((await send(host, path, { secret })).message, /^(title: is missing|body: must be a JSON-RPC)/);
    }
    assert.deepEqual(await titles(), []);
  });

  it("reads a body that has a byte order mark, whatever its content type", async () => {
    await send(host, ALERT, { secret, headers: { "content-type": "text/plain" }, body: '\ufeff{"title": "café"}\r\n' });
    assert.deepEqual(await titles(), ["café"]);
  });

  it("gives its reason to a caller whom it refuses in the middle of a large body", async () => {
    const { status } = await send(host, ALERT, { secret: "wrong", body: " ".repeat(8 * LIMITS.requestBytes) });
    assert.equal(status, 401);
  });

  it("names a wrong path, method, operation, header or query, and logs no fault", async () => {
    const cases = [
      ["//", {}, 404, /no such route/],
      [`//site.example${ALERT}`, {}, 404, /no such route/],
      ["*", { method: "OPTIONS" }, 400, /^path: /],
      [ALERT, { method: "GET" }, 405, /use POST/],
      ["/operations/constructor", {}, 400, /no operation "constructor"/],
      [ALERT, { headers: { "overseer-pid": "soon" } }, 400, /^overseer-pid: /],
      [ALERT, { headers: { "idempotency-key": "k".repeat(201) } }, 400, /^idempotency-key: /],
      [`/events?window=${"w".repeat(201)}`, { method: "GET" }, 400, /^window: /],
    ] as const;
    for (const [path, request, status, message] of cases) {
      const answer = await send(host, path, { secret, ...request });
      assert.equal(answer.status, status, path);
      assert.match(answer.message, message);
    }
    assert.equal(host.logged.filter((line) => line.startsWith("error")).length, 0);
  });

  it("tells a window what changed, and lets it go when the host stops", async () => {
    const window = await host.joinWindow();
    await host.call("inbox.alert", { title: "News" });
    await eventually(() => assert.ok(window.events.some((event) => event.topics?.includes("cards"))));
    await host.stop();
    await window.gone;
  });

  it("keeps its credentials and its secret from other users", () => {
    for (const name of ["endpoint.json", "credentials/person", "credentials/agent"]) {
      const expected = process.platform === "win32" ? 0o666 : 0o600;
      assert.equal(statSync(join(host.home, name)).mode & 0o777, expected, name);
    }
  });
});
