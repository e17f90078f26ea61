import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { readCredential } from "../../../src/overseer/api/connection";
import { spoolReport } from "../../../src/overseer/api/spool";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { homePaths } from "../../../src/overseer/base/home";
import { LIMITS } from "../../../src/overseer/base/limits";
import { gitRepository } from "../../support/git-repository";
import { startTestHost, type TestHost } from "../../support/test-host";
import { withLimits } from "../../support/with-limits";
import { agentAt, idleProcess } from "../../unit/terminals/terminal-agent";
import { bearer, mcpSession, openConnection, openConnections, toolCall } from "./raw-calls";

const ALERT = "POST /operations/inbox.alert";
const REPORT = "POST /operations/terminals.report";
const FLOOD = 200;

describe("a flood", () => {
  let host: TestHost;
  let shared: object;
  let person: object;
  const titles = async () => (await host.inbox()).map(({ title }) => title);
  const dialog = (pid: number, title: string) => ({
    ...{ cli: "claude", pid, folder: host.home, at: host.clock.now() },
    event: { type: "approval-shown", thread: "", call: title, topic: "permission", title, body: "" },
  });

  beforeEach(async () => {
    host = await startTestHost();
    [shared, person] = [bearer(readCredential(host.home, "agent")), bearer(readCredential(host.home, "person"))];
  });

  const FLOODERS = {
    "an MCP client": () => {
      const headers = { ...shared, ...mcpSession("Same") };
      return (title: string) => ["POST /mcp", headers, toolCall("ask", { question: title })] as const;
    },
    "a terminal agent's hooks": () => {
      const { pid } = idleProcess();
      return (title: string) => [REPORT, shared, dialog(pid, title)] as const;
    },
    "a script with the shared credential": () => (title: string) => [ALERT, shared, { title }] as const,
  };

  for (const [who, start] of Object.entries(FLOODERS)) {
    it(`from ${who} is cut short, and is overtaken by all who call after it`, () =>
      withLimits({ openCardsPerSource: 40 }, async () => {
        const flooder = start();
        const others = {
          Client: FLOODERS["an MCP client"](),
          Hook: FLOODERS["a terminal agent's hooks"](),
          Person: (title: string) => [ALERT, person, { title }] as const,
        };
        const connections = await openConnections(host, FLOOD + 3);
        for (const each of [flooder, ...Object.values(others)]) await connections[0].send(...each("Warm"));
        const requests = [
          ...Array.from({ length: FLOOD }, () => flooder("Flood")),
          ...Object.entries(others).map(([title, each]) => each(title)),
        ].map(([route, headers, body], index) => {
          if (body.event && index < FLOOD) body.event.call += index;
          return connections[index].send(route, headers, body);
        });
        const answers = await Promise.all(requests);

        const refused = answers.slice(0, FLOOD).filter(({ status }) => status === 429);
        assert.ok(refused.length >= FLOOD - LIMITS.callsAtOnce - 20, `${refused.length} were refused`);
        assert.match(refused[0].text, /You may have 128 calls under way/);
        const raised = (await host.inbox()).sort((one, other) => one.seq - other.seq).map(({ title }) => title);
        assert.equal(raised.filter((title) => title === "Flood").length, LIMITS.openCardsPerSource - 1);
        for (const title of Object.keys(others)) {
          const ahead = raised.slice(0, raised.indexOf(title)).filter((each) => each === "Flood").length;
          assert.ok(
            raised.includes(title) && ahead <= 4 * LIMITS.callsATurn,
            `${title} came after ${ahead} of the flood's cards`,
          );
        }
      }));
  }

  it("of new connections is overtaken by the person's next one", () =>
    withLimits({ openCardsPerSource: 40 }, async () => {
      const flood = Array.from({ length: 100 }, () => host.agent.call("inbox.alert", { title: "Flood" }));
      const [mine] = await Promise.allSettled([host.person.call("inbox.alert", { title: "Mine" }), ...flood]);
      assert.ok(mine.value.seq <= 4 * LIMITS.callsATurn, `It was card number ${mine.value.seq}.`);
    }));

  it("in batches uses up only its own minute", async () => {
    const { send } = await openConnection(host);
    const flooder = { ...shared, ...mcpSession("Loop") };
    const batch = Array.from({ length: 100 }, (_, id) => ({ jsonrpc: "2.0", id, method: "ping" }));
    for (let made = 0; made < LIMITS.callsAMinute; made += batch.length)
      assert.equal((await send("POST /mcp", flooder, batch)).status, 200);
    const ask = (headers: object, question: string) => send("POST /mcp", headers, toolCall("ask", { question }));
    assert.match((await ask(flooder, "Refused")).text, /too-many.*3000 calls a minute/);
    await ask({ ...shared, ...mcpSession("Loop") }, "Another");
    await host.jump(MINUTE_MS);
    await ask(flooder, "Later");
    assert.deepEqual(await titles(), ["Another", "Later"]);
  });

  it("of new MCP sessions forgets its own spent ones, and is then refused by itself", () =>
    withLimits({ likeClientSessions: 5 }, async () => {
      const { send } = await openConnection(host);
      const call = (name: string, tool: string, input = {}) =>
        send("POST /mcp", { ...shared, ...mcpSession(name) }, toolCall(tool, input));
      await call("Quiet", "board");
      for (let made = 0; made < 8; made++) assert.doesNotMatch((await call("Loop", "board")).text, /isError/);
      for (let made = 0; made < 5; made++) await call("Loop", "ask", { question: "Loop" });
      assert.match((await call("Loop", "ask", { question: "More" })).text, /5 MCP sessions of yours have cards open/);
      await call("Other", "ask", { question: "Other" });
      const names = (await host.call("sessions.list", {})).items.map(({ name }) => name.replace(" (MCP)", ""));
      assert.deepEqual(names, ["Other", ...Array(5).fill("Loop"), "Quiet"]);
      assert.deepEqual(await titles(), [...Array(5).fill("Loop"), "Other"]);
    }));

  it("of MCP sessions under many names forgets the spent ones, and loses nobody's card", () =>
    withLimits({ clientSessions: 3 }, async () => {
      const { send } = await openConnection(host);
      const call = (headers: object, tool: string, input = {}) =>
        send("POST /mcp", { ...shared, ...headers }, toolCall(tool, input));
      const first = mcpSession("First");
      await call(first, "ask", { question: "First" });
      for (const name of ["A", "B", "C"]) assert.doesNotMatch((await call(mcpSession(name), "board")).text, /isError/);
      for (const name of ["D", "E"]) await call(mcpSession(name), "ask", { question: name });
      assert.match((await call(mcpSession("F"), "ask", { question: "F" })).text, /3 MCP sessions have cards open/);
      await call(first, "ask", { question: "Again" });
      const names = (await host.call("sessions.list", {})).items.map(({ name }) => name.replace(" (MCP)", ""));
      assert.deepEqual(names.sort(), ["D", "E", "First"]);
      assert.deepEqual((await titles()).sort(), ["Again", "D", "E", "First"]);
    }));

  it("of an agent's alerts hides neither its own dialog nor another's alert with the same key", () =>
    withLimits({ openCardsPerSource: 3 }, async () => {
      const [loud, quiet] = [await agentAt(host, idleProcess().pid), await agentAt(host, idleProcess().pid)];
      const alert = ({ pid }, title: string, key?: string) =>
        host.agent.call("inbox.alert", { title, key }, { headers: { "overseer-pid": String(pid) } });
      await alert(quiet, "Disk full", "build");
      for (const title of ["One", "Two"]) await alert(loud, title, "build");
      for (const title of ["Three", "Four"]) await alert(loud, title);
      await assert.rejects(alert(loud, "Five"), /You have 3 cards open/);
      await loud.showPermission("make");
      assert.deepEqual(await titles(), ["Allow make?", "Disk full", "Two", "Three", "Four"]);
    }));

  it("of idle connections loses its own, and locks out neither a window nor a new call", () =>
    withLimits({ connections: 30 }, async () => {
      const window = await host.joinWindow();
      const leaked = [];
      while (leaked.length < 60) leaked.push(await openConnection(host));
      await Promise.all(leaked.slice(0, 30).map(({ closed }) => closed));
      await host.call("inbox.alert", { title: "Still here" });
      assert.ok(window.events.some((event) => event.topics?.includes("cards")));
      assert.equal((await leaked.at(-1).send("GET /hello")).status, 204);
    }));

  it("of event streams leaves room for windows", async () => {
    const streams = await openConnections(host, LIMITS.eventStreams / 2 + 1);
    const statuses = await Promise.all(streams.map(async ({ send }) => (await send("GET /events", person)).status));
    assert.deepEqual(statuses.sort(), [...Array(LIMITS.eventStreams / 2).fill(200), 429]);
    await host.joinWindow();
  });

  it("of audits leaves the auditor to the others", async () => {
    const folder = gitRepository({ "a.txt": "a\n" }).root;
    const [flooder, other] = [mcpSession("Loop"), mcpSession("Other")].map((each) => ({ ...shared, ...each }));
    const [first, second] = await openConnections(host, 2);
    const audits = (length: number) => Array.from({ length }, (_, id) => toolCall("audit", { folder }, id));
    const answers = await Promise.all([
      first.send("POST /mcp", flooder, audits(60)),
      second.send("POST /mcp", other, audits(2)),
    ]);
    const refusals = answers.map(({ text }) => text.match(/audits (are )?under way/g)?.length ?? 0);
    assert.deepEqual(refusals, [60 - LIMITS.slowCallsAtOnce, 0]);
  });

  it("of answers to remember pushes out only its own", () =>
    withLimits({ rememberedAnswerBytes: 5000 }, async () => {
      const alert = (client, requestKey: string) => client.call("inbox.alert", { title: "Again" }, { requestKey });
      const [mine, first] = [await alert(host.person, "k"), await alert(host.agent, "0")];
      for (let key = 1; key < 20; key++) await alert(host.agent, String(key));
      const last = await alert(host.agent, "last");
      assert.deepEqual([await alert(host.person, "k"), await alert(host.agent, "last")], [mine, last]);
      assert.notEqual((await alert(host.agent, "0")).id, first.id);
    }));

  it("of reports with no host buries no other agent's", () =>
    withLimits({ spooledReports: 10 }, async () => {
      await host.stop();
      spoolReport(host.home, "quiet", { at: 1, pid: 7 } as never);
      for (let at = 2; at < 30; at++) spoolReport(host.home, "loud", { at, pid: 8 } as never);
      const kept = readdirSync(homePaths(host.home).spool).map((name) => Number.parseInt(name, 10));
      assert.deepEqual(kept, [1, 21, 22, 23, 24, 25, 26, 27, 28, 29]);
    }));

  it("of conversations, of messages or of the person's own alerts is refused with its limit", () =>
    withLimits({ conversationsPerProcess: 2, waitingMessages: 2, personsOpenAlerts: 2 }, async () => {
      const { pid } = idleProcess();
      const calls = {
        "has 2 that have not ended": (conversation: string) =>
          host.agent.call("terminals.report", { ...dialog(pid, ""), conversation, event: { type: "started" } }),
        "has yet to read 2 messages": (text: string) => host.call("agents.send", { agent: "global", text }),
        "2 alerts are open": (title: string) => host.call("inbox.alert", { title }),
      };
      for (const [refusal, call] of Object.entries(calls)) {
        for (const each of ["one", "two"]) await call(each);
        await assert.rejects(call("three"), new RegExp(refusal));
      }
      assert.deepEqual(await titles(), ["one", "two"]);
    }));

  it("in one request is refused before the rest of it has come", async () => {
    const refusalOf = async (headers: object, body?: unknown) => {
      const { status, text } = await (await openConnection(host)).send(ALERT, { ...person, ...headers }, body);
      return `${status} ${JSON.parse(text).error.message}`;
    };
    assert.match(await refusalOf({ "content-length": 2 ** 40 }), /^400 body: must be at most 2097152 bytes/);
    assert.match(await refusalOf({ padding: "x".repeat(LIMITS.headerBytes) }), /^431 headers: must be at most 16384/);
    assert.match(await refusalOf({}, Array(LIMITS.requestValues).fill(0)), /^400 body: must hold at most 50000 values/);
    const fields = Object.fromEntries(Array.from({ length: 9000 }, (_, index) => [`field${index}`, 0]));
    assert.ok((await refusalOf({}, fields)).length < 500);

    const { socket, send } = await openConnection(host);
    const endless = send(ALERT, { ...person, "transfer-encoding": "chunked", "content-length": undefined });
    const size = LIMITS.requestBytes + 1;
    socket.write(`${size.toString(16)}\r\n${" ".repeat(size)}\r\n`);
    assert.match((await endless).text, /must be at most 2097152 bytes/);
  });
});
