import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { portOf } from "../../src/overseer/api/endpoint";
import { collectPages } from "../../src/overseer/api/paging";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { connectMcp } from "../support/mcp-client";

const dyingAt = (path: string) => ({
  env: { DIE_AT: path, NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, "die-in-mid-call.cjs"))}` },
});
const hasHosted = (daemon) => daemon.output.stdout.includes("is hosting");

describe("a change of host", () => {
  let fleet: ReturnType<typeof scratchHome>;
  const cleanUps: (() => unknown)[] = [];

  const hostPid = async () => (await fleet.person.call("host.status", {}, { noHostMs: 15_000 })).pid;
  const titles = async () =>
    (await collectPages((page: { after?: number }) => fleet.person.call("inbox.list", page))).map((card) => card.title);

  async function bridgedClient() {
    const pairs = Object.entries(fleet.env).map(([name, value]) => ({ name, value }));
    const client = await connectMcp({ command: process.execPath, args: [CLI_PATH, "mcp"], env: pairs });
    cleanUps.push(client.close);
    return client;
  }

  beforeEach(() => {
    fleet = scratchHome();
  });
  afterEach(async () => {
    for (const step of cleanUps.splice(0)) await step();
    await fleet.stop();
  });

  it("leaves one writer of ten, and each acknowledged alert exactly once, through nine kills under load", async () => {
    const daemons = await Promise.all(Array.from({ length: 10 }, () => fleet.startDaemon()));
    const acknowledged: string[] = [];
    let isOver = false;
    const writers = ["a", "b", "c"].map(async (writer) => {
      for (let number = 0; !isOver; number++) {
        await fleet.person.call("inbox.alert", { title: `${writer}${number}` }, { noHostMs: 15_000 });
        acknowledged.push(`${writer}${number}`);
      }
    });
    const written = Promise.all(writers);
    written.catch(() => {});
    try {
      for (let kills = 0; kills < 10; kills++) {
        const pid = await hostPid();
        const wanted = acknowledged.length + 20;
        await eventually(() => assert.ok(acknowledged.length >= wanted));
        assert.equal(daemons.filter(hasHosted).length, kills + 1);
        if (kills < 9) await daemons.find((daemon) => daemon.pid === pid).kill();
      }
    } finally {
      isOver = true;
    }
    await written;
    assert.deepEqual((await titles()).sort(), acknowledged.sort());
    assert.equal(daemons.map((daemon) => daemon.output.stderr).join(""), "");
  });

  it("applies a command once when the host dies between saving it and answering", async () => {
    const doomed = await fleet.startDaemon(dyingAt("/operations/inbox.alert"));
    await fleet.startDaemon();
    const { code, stdout } = await fleet.run(["alert", "Once"]);
    await doomed.closed;
    const [card, ...more] = await fleet.json(["inbox"]);
    assert.deepEqual([code, doomed.child.signalCode, card.id, card.count, more], [0, "SIGKILL", stdout.trim(), 1, []]);
  });

  it("keeps a client of overseer mcp working across a kill in mid-call, and across a change of port", async () => {
    const doomed = await fleet.startDaemon(dyingAt("/mcp"));
    const second = await fleet.startDaemon();
    const client = await bridgedClient();
    const { card } = JSON.parse((await client.call("ask", { question: "Tabs or spaces?" })).text);
    await doomed.closed;
    assert.deepEqual([await hostPid(), await titles()], [second.pid, ["Tabs or spaces?"]]);

    const port = portOf(fleet.endpoint());
    await second.kill();
    let heard = "";
    const stranger = createServer((socket) =>
      socket
        .on("error", () => {})
        .on("data", (bytes) => {
          heard += bytes;
          socket.end("HTTP/1.1 200 OK\r\n\r\n");
        }),
    );
    cleanUps.push(() => stranger.close());
    await once(stranger.listen(port, "127.0.0.1"), "listening");
    const sentMeanwhile = client.call("send", { text: "Still here" });
    await fleet.startDaemon();
    assert.equal((await sentMeanwhile).isError, false);
    await fleet.person.call("inbox.answer", { card, answer: "Tabs" });
    assert.match((await client.call("answers")).text, /"answer":"Tabs"/);
    assert.deepEqual(await titles(), [`Another program took Overseer's port ${port}`, "Still here"]);
    assert.doesNotMatch(heard, /ovsr_/);
  });

  it("has overseer mcp serve a script that waits for no answer, and give a refusal as a tool result", async () => {
    await fleet.startDaemon();
    const clientInfo = { name: "Script", version: "1" };
    const input = [
      { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
      { method: "notifications/initialized" },
      { id: 2, method: "tools/call", params: { name: "send", arguments: { text: "Scripted" } } },
    ]
      .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\nnot a message\n`)
      .join("");
    async function lastResult(env = {}) {
      const { code, stdout } = await fleet.run(["mcp"], { input, env });
      assert.equal(code, 0);
      return JSON.parse(stdout.trim().split("\n")[1]).result;
    }
    assert.match((await lastResult()).content[0].text, /card-/);
    const refused = await lastResult({ OVERSEER_CREDENTIAL: "of-an-old-run" });
    assert.deepEqual([refused.isError, await titles()], [true, ["Scripted"]]);
    assert.match(refused.content[0].text, /no valid credential/);
  });

  it("never joins a frozen host, says that it is not responding, and carries on when it thaws", async () => {
    const frozen = await fleet.startDaemon();
    const early = await fleet.startDaemon();
    frozen.child.kill("SIGSTOP");
    const late = await fleet.startDaemon();
    const { code, stderr } = await fleet.run(["status"]);
    assert.equal(code, 2);
    assert.match(stderr, new RegExp(`process ${frozen.pid}\\) is not responding`));
    frozen.child.kill("SIGCONT");
    assert.deepEqual([await hostPid(), hasHosted(early), hasHosted(late)], [frozen.pid, false, false]);
  });
});
