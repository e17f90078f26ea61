import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { readCredential } from "../../../src/overseer/api/connection";
import { portOf, readEndpoint } from "../../../src/overseer/api/endpoint";
import { joinHost } from "../../../src/overseer/api/host-events";
import { homePaths } from "../../../src/overseer/base/home";
import { systemDisk } from "../../../src/overseer/store/disk";
import { intercept, systemError } from "../../support/faulty-disk";
import { startTestHost } from "../../support/test-host";
import { send } from "./requests";

const AT_ONCE = { noHostMs: 0, lostHostMs: 0 };
const strangers = [];

/** Another program on a port, which notes all that it is sent. */
async function startStranger(port: number, respond = (_socket: Socket, _bytes: Buffer): unknown => undefined) {
  const stranger = { heard: "", port };
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.on("data", (bytes) => {
      stranger.heard += bytes;
      respond(socket, bytes);
    });
  });
  strangers.push(server);
  await once(server.listen(port, "127.0.0.1"), "listening");
  stranger.port = (server.address() as { port: number }).port;
  return stranger;
}

function writeEndpoint(host, endpoint: object) {
  writeFileSync(homePaths(host.home).endpoint, JSON.stringify(endpoint));
}

describe("our client", () => {
  afterEach(() => {
    for (const server of strangers.splice(0)) server.close();
  });

  it("sends no credential to a stranger on the remembered port, and the host then moves, revokes and says so", async () => {
    const host = await startTestHost();
    const before = readEndpoint(host.home);
    const oldSecrets = [readCredential(host.home, "person"), readCredential(host.home, "agent")];
    await host.restart();
    assert.deepEqual([host.url, readCredential(host.home, "agent")], [before.url, oldSecrets[1]]);
    await host.stop();
    // As a crash leaves it.
    writeEndpoint(host, before);
    const stranger = await startStranger(portOf(before), (socket) =>
      socket.write(`HTTP/1.1 204 No Content\r\noverseer-proof: ${"0".repeat(64)}\r\n\r\n`),
    );
    await assert.rejects(host.person.call("inbox.alert", { title: "Private" }, AT_ONCE), { code: "no-host" });
    await assert.rejects(joinHost(host.home, "w", assert.fail, new AbortController().signal), { code: "no-host" });
    const patient = host.person.call("inbox.alert", { title: "Private" }, { noHostMs: 15_000 });
    await host.restart();
    await patient;

    assert.match(stranger.heard, /^(GET \/hello\?nonce=\w{32} HTTP\/1\.1\r\nHost: [\d.:]+\r\n\r\n){2,}$/);
    assert.notEqual(host.url, before.url);
    for (const secret of oldSecrets)
      assert.equal((await send(host, "/operations/host.status", { secret })).status, 401);
    const movedTo = host.url;
    await host.restart();
    const [moved, ...others] = await host.inbox();
    assert.deepEqual(
      [moved.title, moved.count, others.length, host.url],
      [`Another program took Overseer's port ${portOf(before)}`, 1, 1, movedTo],
    );
    assert.ok(moved.body.includes(movedTo));
  });

  it("is told of a move by the next host when the one that moved could not open its store", async () => {
    const host = await startTestHost();
    await host.stop();
    await startStranger(portOf(host));
    const unreadable = { ...intercept(systemDisk, () => {}), read: () => assert.fail(systemError("EIO")) };
    await assert.rejects(host.restart({ disk: unreadable }), { code: "storage" });
    assert.equal(existsSync(homePaths(host.home).endpoint), false);
    await host.restart();
    assert.match((await host.inbox())[0].title, /^Another program took/);
  });

  it("is not fooled by a stranger that passes the question on to the real host", async () => {
    const host = await startTestHost();
    await host.settle();
    const relay = await startStranger(0, (socket, bytes) => {
      const real = connect(portOf(host), "127.0.0.1").on("error", () => {});
      real.pipe(socket.on("close", () => real.destroy()));
      real.write(String(bytes).replace(`:${relay.port}`, `:${portOf(host)}`));
    });
    writeEndpoint(host, { ...readEndpoint(host.home), url: `http://127.0.0.1:${relay.port}` });
    await assert.rejects(host.person.call("host.status", {}, AT_ONCE), { code: "no-host" });
    assert.match(relay.heard, /^GET \/hello/);
    assert.doesNotMatch(relay.heard, /ovsr_/);
  });

  it("says that a silent host is not responding, and never blames a program that only has its old pid", async () => {
    const host = await startTestHost();
    await host.settle();
    const silent = { ...readEndpoint(host.home), url: `http://127.0.0.1:${(await startStranger(0)).port}` };
    const status = () => host.person.call("host.status", {}, { ...AT_ONCE, proofLimitMs: 20 });
    writeEndpoint(host, silent);
    await assert.rejects(status(), { code: "not-responding", message: new RegExp(`process ${process.pid}`) });
    for (const protocol of [silent.protocol, 0]) {
      writeEndpoint(host, { ...silent, protocol, startedAt: "before the last boot" });
      await assert.rejects(status(), { code: "no-host" });
    }
  });

  it("finds no host in an endpoint file that is damaged or names anything but loopback's address", async () => {
    const host = await startTestHost();
    await host.settle();
    const endpoint = readEndpoint(host.home);
    for (const text of ["", "{", JSON.stringify({ ...endpoint, url: `http://localhost:${portOf(host)}` })]) {
      writeFileSync(homePaths(host.home).endpoint, text);
      await assert.rejects(host.person.call("host.status", {}, AT_ONCE), {
        code: "no-host",
        message: /overseer daemon/,
      });
    }
  });

  it("says which side to update when the protocols differ, and sends nothing", async () => {
    const host = await startTestHost();
    await host.settle();
    const endpoint = readEndpoint(host.home);
    const cases = [
      [{ protocol: 0, version: "0.0.9" }, /version 0\.0\.9 .* Update the host: restart the daemon/],
      [{ protocol: 0, kind: "window" }, /Update the host: reload the window/],
      [{ protocol: 999, version: "99.0.0" }, /version 99\.0\.0 .* Update this side/],
    ] as const;
    for (const [other, message] of cases) {
      writeEndpoint(host, { ...endpoint, ...other });
      await assert.rejects(host.person.call("inbox.alert", { title: "Lost" }), { code: "version", message });
      await assert.rejects(joinHost(host.home, "w", assert.fail, new AbortController().signal), { message });
    }
    writeEndpoint(host, endpoint);
    assert.deepEqual(await host.inbox(), []);
  });

  it("works with another version of the same protocol, and points to its age when it lacks something", async () => {
    const host = await startTestHost();
    await host.settle();
    const client = host.person;
    await assert.rejects(client.call("inbox.future" as never, {} as never), { message: /"inbox\.future"\.$/ });
    writeEndpoint(host, { ...readEndpoint(host.home), version: "0.0.9", addedLater: true });
    assert.equal((await client.call("host.status", {})).caller, "person");
    await assert.rejects(client.call("inbox.future" as never, {} as never), { message: /future.*Update the host/ });
  });
});
