import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { readCredential } from "../../src/overseer/api/connection";
import { MINUTE_MS } from "../../src/overseer/base/clock";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { cardIn, hang, type Turn } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";
import { credentialOfRun, send } from "../unit/api/requests";
import { agentAt, idleProcess } from "../unit/terminals/terminal-agent";

const reply = (turn: Turn, answer = "Carry on") =>
  turn.tool("reply", { card: cardIn(turn), answer, reason: "Routine" });

describe("several overseers", () => {
  let host: TestHost;
  let backend: Awaited<ReturnType<TestHost["scriptOverseer"]>>;
  beforeEach(async () => {
    host = await startTestHost();
    backend = await host.scriptOverseer();
    await host.call("settings.set", { key: "backend", value: "scripted" });
  });

  const folder = () => realpathSync(scratchFolder("project"));
  const terminal = (project = folder()) => agentAt(host, idleProcess().pid, project);
  const watcherOf = async (agent) => (await agent.session()).watcher?.name;
  const reasons = async () => (await host.inbox()).map(({ reason }) => reason);
  const isIdle = (agent: string) =>
    eventually(async () => {
      await host.settle();
      assert.equal((await host.call("agents.get", { agent })).state, "idle");
    });
  async function started(name: string, more = {}) {
    const { id } = await host.call("agents.create", { name, kind: "overseer", start: true, ...more });
    await isIdle(id);
    return id;
  }
  const assign = async (agent, slotId) =>
    send(host, "/overseer/sessions", {
      secret: readCredential(host.home, "person"),
      body: { sessionId: agent.session ? (await agent.session()).id : agent, slotId },
    });

  it("assigns only a known session to a running overseer, falls back, and lets each act on its own cards alone", async () => {
    const project = folder();
    const agent = await terminal(project);
    assert.deepEqual([(await assign(agent, "global")).status, (await assign("nobody", null)).status], [409, 200]);
    await started("Shop", { project });
    const shopCredential = credentialOfRun(backend);
    const custom = await started("Tills");
    assert.equal((await assign("nobody", custom)).status, 404);
    assert.match((await assign("Shop", custom)).message, /reports only to you/);
    assert.equal(await watcherOf(agent), "Shop");
    assert.equal((await assign(agent, `custom:${custom}`)).json.watcher.name, "Tills");

    backend.script = (turn) => turn.say("Thinking").then(hang);
    await agent.endTurn("Tabs or spaces?");
    await eventually(async () => assert.deepEqual(await host.inbox(), []));
    const body = { card: cardIn(backend.turns[0]), answer: "Tabs", reason: "Mine" };
    const stolen = await send(host, "/operations/overseers.reply", { secret: shopCredential, body });
    assert.match(stolen.message, /with another overseer/);

    await host.call("agents.delete", { agent: "Tills" });
    assert.deepEqual(await reasons(), ["Its overseer or its session is gone."]);
    assert.equal(await watcherOf(agent), "Shop");
    await eventually(() => assert.throws(() => process.kill(backend.turns[0].process.pid, 0), /ESRCH/));
  });

  it("hands an assigned session's finished turns over, and brings back intact what is not settled", async () => {
    const agent = await terminal();
    await host.call("agents.start", { agent: "global" });
    await isIdle("global");
    async function finish(message: string, script) {
      const results = [];
      backend.script = async (turn) => results.push(await script(turn));
      const wait = await agent.endTurn(message);
      await eventually(() => assert.equal(results.length, 1));
      await isIdle("global");
      return { wait, result: results[0] };
    }
    assert.equal(await agent.endTurn("Unassigned, and done."), null);
    await assign(agent, "global");

    const silence = (turn) => turn.tool("judge", { card: cardIn(turn), verdict: "silence", reason: "Routine" });
    const silenced = await finish("The tests pass.", silence);
    assert.match(backend.turns[0].text, /finished a turn.*The tests pass\./s);
    assert.deepEqual(await agent.listen(silenced.wait), { type: "leave" });
    const { state, unread } = await agent.session();
    assert.deepEqual([state, unread, await host.inbox()], ["idle", false, []]);

    const woken = await agent.listen((await finish("Step one is done.", reply)).wait);
    assert.match(woken.text, /not from the person.*Carry on/s);
    await agent.prompt(woken.text, false);

    assert.match((await finish("Next I will push it.", reply)).result.text, /not sent\. It is about pushing/);
    assert.deepEqual(
      (await host.inbox()).map(({ body }) => body),
      ["Next I will push it."],
    );
    await agent.prompt("Not yet");

    backend.script = (turn) =>
      turn.update({ sessionUpdate: "tool_call", toolCallId: "slow", title: "brief" }).then(hang);
    await agent.endTurn("All of it is done.");
    await agent.report({ type: "ended" });
    await eventually(async () => assert.deepEqual(await host.inbox(), []));
    await host.jump(30 * MINUTE_MS);
    assert.deepEqual(
      (await host.inbox()).filter(({ topic }) => topic === "finished").map(({ body }) => body),
      ["All of it is done."],
    );
  });

  it("keeps from overseers what is marked, left out or switched off, and only drafts when told to suggest", async () => {
    const secret = folder();
    const [hidden, agent] = [await terminal(secret), await terminal()];
    await host.call("settings.set", { key: "leftOutProjects", value: [secret] });
    await host.call("agents.start", { agent: "global" });
    await isIdle("global");
    await hidden.prompt("Work on moonshot");
    await hidden.endTurn("Is moonshot ready?");
    await host.call("inbox.alert", { title: "moonshot is slow", key: "slow", folder: secret });
    const { id: session } = await agent.session();
    async function reasonFor(message: string) {
      await agent.endTurn(message);
      return (await host.inbox()).find(({ title }) => title === message)?.reason;
    }
    await host.call("sessions.mark", { session, mark: "mine" });
    assert.equal(await reasonFor("One?"), 'You marked its session "mine".');
    await host.call("sessions.mark", { session, mark: "ignore" });
    assert.equal(await reasonFor("Two?"), undefined);
    await host.call("sessions.mark", { session, mark: null });
    await host.call("settings.set", { key: "handOff", value: false });
    assert.equal(await reasonFor("Three?"), "Hand-off is switched off.");
    assert.deepEqual(backend.turns, []);
    for (const name of ["board.read", "inbox.list", "sessions.list", "agents.list", "overseers.brief"]) {
      const { status, json } = await send(host, `/operations/${name}`, { secret: credentialOfRun(backend), body: {} });
      assert.equal(status, 200);
      assert.doesNotMatch(JSON.stringify(json), new RegExp(`moonshot|${secret.split("/").at(-1)}`), name);
    }

    await host.call("settings.set", { key: "handOff", value: true });
    await host.call("agents.set", { agent: "global", replies: "suggest" });
    backend.script = (turn) => reply(turn, "Tabs");
    await agent.endTurn("Tabs or spaces?");
    await eventually(async () => {
      const card = (await host.inbox()).find(({ title }) => title === "Tabs or spaces?");
      assert.deepEqual([card.suggestedBy, card.recommendation, card.answer], ["global", "Tabs", null]);
    });
  });

  it("moves sessions only once the new overseer runs, and reports one whose watcher has changed", async () => {
    const [kept, taken] = [await terminal(), await terminal()];
    await started("Other");
    const opening: { resolve?(): void } = {};
    backend.beforeOpen = () => new Promise((resolve) => Object.assign(opening, { resolve }));
    const sessions = [{ session: (await kept.session()).id }, { session: (await taken.session()).id }];
    await host.call("agents.create", { name: "New", sessions, start: true });
    await eventually(() => assert.ok(opening.resolve));
    await assign(taken, "Other");
    assert.equal(await watcherOf(kept), undefined);
    opening.resolve();
    await isIdle("New");
    assert.deepEqual([await watcherOf(kept), await watcherOf(taken)], ["New", "Other"]);
    assert.match((await host.inbox())[0].body, /has gone to Other since you chose it/);
  });

  it("runs one for every project, except where the person chose otherwise", async () => {
    const agents = [await terminal(), await terminal(), await terminal(), await terminal()];
    const watched = async () => (await Promise.all(agents.map(watcherOf))).map(Boolean);
    // A pause keeps their processes from starting.
    await host.call("settings.set", { key: "paused", value: true });
    assert.deepEqual(await watched(), [false, false, false, false]);
    await host.call("settings.set", { key: "overseerPerProject", value: true });
    const [, on, off, deleted] = await Promise.all(agents.map(watcherOf));
    await host.call("agents.start", { agent: on });
    await host.call("agents.stop", { agent: off });
    await host.call("agents.delete", { agent: deleted });
    assert.deepEqual(await watched(), [true, true, false, false]);
    await host.call("settings.set", { key: "overseerPerProject", value: false });
    assert.deepEqual(await watched(), [false, true, false, false]);
  });
});
