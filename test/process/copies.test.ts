import assert from "node:assert/strict";
import { RequestError } from "@agentclientprotocol/sdk";
import { readCredential } from "../../src/overseer/api/connection";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../src/overseer/base/clock";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import type { Turn } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";
import { credentialOfRun, send } from "../unit/api/requests";

const agent = "global";
const isCopy = ({ text }: Turn) => text.includes("# Your brief");

describe("copies", () => {
  let host: TestHost;
  let backend: Awaited<ReturnType<TestHost["scriptOverseer"]>>;
  let ownTurn: (turn: Turn) => unknown;
  beforeEach(async () => {
    host = await startTestHost();
    ownTurn = (turn) => turn.say("Noted.");
    backend = await host.startOverseer((turn) =>
      isCopy(turn) ? turn.tool("done", { result: "All is well.\nThe queue is empty." }) : ownTurn(turn),
    );
  });

  async function say(text: string) {
    const before = backend.turns.length;
    await host.call("agents.send", { agent, text });
    await eventually(() => assert.ok(backend.turns.length > before));
    await host.overseerIs("idle");
    await host.jump(SECOND_MS);
  }
  const latestIs = (state: string) =>
    eventually(async () => assert.equal((await host.call("copies.list", { agent })).items[0].state, state));
  const peer = (of = agent) => host.call("copies.create", { agent: of, kind: "standing-peer" });

  it("opens with who it is, the memory, the conversation since the compaction, the brief, and last the mission", async () => {
    await assert.rejects(host.call("copies.create", { agent }), /nothing to copy/);
    await say("Keep the queue short.");
    await host.call("memory.write", { agent, kind: "rule", text: "Never page at night." });
    ownTurn = async (turn) => {
      host.clock.advance(SECOND_MS);
      await turn.update({ sessionUpdate: "compaction_update", compactionId: "1", status: "completed" });
    };
    await say("Said before the compaction.");
    for (const letter of "abcd") {
      ownTurn = (turn) => turn.say(`${letter} `.repeat(9000));
      await say(`Question ${letter}`);
    }
    ownTurn = async (turn) => {
      ownTurn = () => {};
      await turn.tool("copy", { job: "Is the queue short?" });
    };
    await say("Get a second opinion.");
    await eventually(() => assert.match(backend.turns.at(-1).text, /Copy of global .* is done.*The queue is empty/s));

    const { text } = backend.turns.find(isCopy);
    assert.match(JSON.stringify(backend.opened.at(-1).params), /You are Copy of global, a one-off copy.*on scripted/);
    const conversation = text.slice(text.indexOf("# The conversation"), text.indexOf("# Your brief"));
    assert.match(conversation, /Question a.*\[\d+ characters left out\].*Get a second opinion/s);
    assert.doesNotMatch(conversation, /before the compaction|Keep the queue short/);
    assert.match(
      text,
      /Never page at night.*# The conversation.*Is the queue short\?.*20 minutes.*Keep the queue short\.$/s,
    );
    assert.deepEqual(await host.inbox(), []);
  });

  it("inherits its model, gives up a retired one, refuses one that is not offered, and reports to the person", async () => {
    backend.models = ["large", "old"];
    await host.call("agents.set", { agent, model: "old", job: "Watch the queue." });
    const secret = readCredential(host.home, "person");
    const clone = (body: object) => send(host, `/session/${agent}/clone`, { secret, body });
    assert.equal((await clone({ provider: "scripted", model: "huge" })).status, 400);
    const { stdout } = await scratchHome({ home: host.home }).run(["copy", agent, "Is", "it", "short?"]);
    assert.match(stdout, /Copy of global is starting on scripted, with old\./);
    await latestIs("done");
    assert.match(backend.turns.find(isCopy).text, /Is it short\?.*Watch the queue\.$/s);
    assert.deepEqual(
      (await host.inbox()).map(({ title }) => title),
      ["Copy of global: All is well."],
    );
    backend.models = ["large"];
    await host.jump(11 * MINUTE_MS);
    assert.equal((await host.call("copies.create", { agent })).model, null);
    await latestIs("done");
  });

  it("is given no secret that the person told its agent, and can recall none", async () => {
    const key = ["sk", "x".repeat(30)].join("-");
    await say(`Always deploy with ${key} please.`);
    let recalled = "";
    backend.script = async (turn) => {
      recalled = (await turn.tool("recall", { query: "deploy" })).text;
      await turn.tool("done", { result: "Read." });
    };
    await host.call("copies.create", { agent });
    await latestIs("done");
    assert.match(recalled, /deploy with \[secret removed\]/);
    assert.ok(!backend.turns.find(isCopy).text.includes(key));
  });

  it("has its 20 minutes afresh when it is told to carry on", async () => {
    await say("Keep the queue short.");
    backend.script = (turn) =>
      turn.text.includes("Go on")
        ? turn.tool("done", { result: "Read." })
        : turn.cancelled.then(() => ({ stopReason: "cancelled" }));
    const { id } = await host.call("copies.create", { agent });
    await eventually(() => assert.ok(backend.turns.some(isCopy)));
    await host.advance(22 * MINUTE_MS);
    await latestIs("failed");
    await host.call("workers.send", { worker: id, text: "Go on." });
    await latestIs("done");
  });

  it("starts 12 in an hour, and does not count one that never started", async () => {
    await say("Keep the queue short.");
    backend.beforeOpen = () => {
      throw RequestError.authRequired();
    };
    await host.call("copies.create", { agent });
    await latestIs("failed");
    backend.beforeOpen = () => {};
    for (const _ of [1, 2]) {
      for (let count = 0; count < 6; count++) await host.person.call("copies.create", { agent });
      await eventually(async () => {
        const { items } = await host.call("copies.list", { agent });
        assert.ok(items.every(({ state }) => state !== "running"));
      });
    }
    await assert.rejects(host.call("copies.create", { agent }), /12 copies have started in the last hour/);
    await host.jump(HOUR_MS);
    await host.call("copies.create", { agent });
  });

  it("makes a peer unasked, with its maker's memory and on its maker's budget", async () => {
    await host.call("memory.write", { agent, kind: "rule", text: "Never page at night." });
    await host.call("agents.set", { agent, turns: 2 });
    ownTurn = (turn) => turn.tool("copy", { kind: "standing-peer" });
    await say("Split the work.");
    assert.deepEqual(
      (await host.inbox()).map(({ kind, title }) => [kind, title]),
      [["report", "global made a standing peer, global peer"]],
    );
    ownTurn = () => {};
    await host.call("agents.send", { agent: "global peer", text: "Hello." });
    await eventually(() => assert.match(backend.turns.at(-1).text, /Never page at night.*Split the work.*Hello/s));
    await eventually(async () =>
      assert.match((await host.inbox()).map(({ title }) => title).join(), /global has reached/),
    );
    await assert.rejects(host.call("copies.create", { agent }), /No worker can start/);
  });

  it("refuses a peer differently for the cap, for a burst and for a plain agent", async () => {
    const [first, second] = [await peer(), await peer(), await peer()];
    await host.call("agents.stop", { agent: first.id });
    await assert.rejects(peer(second.id), /cap of 3 standing peers.*raise peerLimit/);
    await host.call("agents.delete", { agent: first.id });
    await assert.rejects(peer(), /3 standing peers in the last hour\. Try again later/);
    await host.call("settings.set", { key: "peerLimit", value: null });
    const ofPeer = await peer(second.id);
    assert.equal((await host.call("copies.list", { agent: ofPeer.id })).paidBy, "global");
    await host.jump(HOUR_MS);
    await peer();

    const plain = await host.startAgent("plain");
    const secret = credentialOfRun(plain);
    const asPlain = (of: string) => send(host, `/session/${of}/clone`, { secret, body: { kind: "standing-peer" } });
    assert.match((await asPlain(plain.id)).message, /only an overseer/);
    assert.equal((await asPlain(agent)).status, 403);
  });
});
