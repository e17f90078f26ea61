import assert from "node:assert/strict";
import { once } from "node:events";
import type { Server } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { HttpServer } from "../../../src/overseer/api/http-server";
import { afterThisTest } from "../../support/test-host";

const TOO_SLOW = /^HTTP\/1\.1 408 .*"invalid".*its headers within 20 s, and all of it within 120 s/s;

/** Node counts these times on a clock of its own, so a test checks each limit and then makes it run out. */
async function connectToServer() {
  const http = new HttpServer("secret", () => {});
  const { server } = http as unknown as { server: Server };
  Object.assign(server, { connectionsCheckingInterval: 5 });
  await http.listen(0);
  afterThisTest(() => http.close());
  const socket = connect(http.port, "127.0.0.1");
  await once(server, "connection");
  return { server, socket, head: (line: string) => `${line} HTTP/1.1\r\nhost: 127.0.0.1:${http.port}\r\n` };
}

describe("a slow caller", () => {
  it("is told why and cut off when its headers take over 20 s", async () => {
    const { server, socket, head } = await connectToServer();
    await new Promise((sent) => socket.write(head("GET /hello"), sent));
    assert.equal(server.headersTimeout, 20_000);
    server.headersTimeout = 1;
    assert.match(await text(socket), TOO_SLOW);
  });

  it("is told why and cut off when its body takes over 120 s", async () => {
    const { server, socket, head } = await connectToServer();
    socket.write(`${head("POST /operations/inbox.alert")}content-length: 20\r\n\r\n{`);
    await once(server, "request");
    assert.equal(server.requestTimeout, 120_000);
    Object.assign(server, { headersTimeout: 1, requestTimeout: 1 });
    assert.match(await text(socket), TOO_SLOW);
  });

  it("is told that it may rest for 60 s between two calls", async () => {
    const { socket, head } = await connectToServer();
    socket.write(`${head("GET /hello")}\r\n`);
    assert.match(String(await once(socket, "data")), /^HTTP\/1\.1 204 .*keep-alive: timeout=60\r\n/is);
    socket.destroy();
  });
});
