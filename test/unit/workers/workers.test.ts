import assert from "node:assert/strict";
import { RequestError } from "@agentclientprotocol/sdk";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../src/overseer/base/clock";
import { eventually } from "../../support/eventually";
import { scratchFolder } from "../../support/scratch";
import { hang, type Turn } from "../../support/scripted-agent";
import { startTestHost, type TestHost } from "../../support/test-host";
import { startWorker } from "../../support/workers";

describe("a worker", () => {
  let host: TestHost;
  let backend: Awaited<ReturnType<TestHost["startOverseer"]>>;
  beforeEach(async () => {
    host = await startTestHost();
    backend = await host.startOverseer(hang);
  });
  const finish = (turn: Turn) => turn.tool("done", { result: "Three.", learned: "Sheep move." });
  const sessions = async () => (await host.call("sessions.list", {})).items;
  const turnsTaken = (count: number, state = "working") =>
    eventually(async () => assert.deepEqual([backend.turns.length, (await sessions())[0].state], [count, state]));
  const outcomeOf = (worker) =>
    eventually(() => {
      assert.ok(worker().isCleared);
      return [worker().state, worker().result];
    });

  it("gets its job and only its own tools, is paid for by its parent, and leaves no process", async () => {
    const answers = [];
    backend.script = async (turn) => {
      answers.push((await turn.tool("ask", { question: "May I?" })).text, await turn.askPermission("Fetch a page"));
      await finish(turn);
      answers.push((await finish(turn)).text);
      return { usage: { inputTokens: 70, outputTokens: 7, totalTokens: 77 } };
    };
    const worker = await startWorker(host);
    assert.deepEqual(await outcomeOf(worker), ["done", "Three."]);
    assert.deepEqual(answers, ['You have no tool "ask".', "cancelled", "Your job is over. End your turn."]);
    assert.match(JSON.stringify(backend.opened[1].params), /Count the sheep.*You change no file/);
    assert.match(backend.turns[0].text, /There are three\.$/);
    assert.throws(() => process.kill(backend.turns[0].process.pid, 0), /ESRCH/);
    assert.equal((await host.overseerIs("idle")).today.inputTokens, 70);
    const [{ name, state, lastMessage, watcher }] = await sessions();
    assert.deepEqual([name, state, lastMessage, watcher], ["global's reader", "ended", "Three.", null]);
    assert.equal((await host.ledger()).at(-1).detail, "Sheep move.");
    assert.deepEqual(await host.inbox(), []);
  });

  it("reads its parent's memory, and cannot change it", async () => {
    await host.call("memory.write", { agent: "global", text: "Never count goats." });
    backend.script = async (turn) => {
      const answers = [await turn.tool("recall", { query: "goats" }), await turn.tool("remember", { text: "Do." })];
      await turn.tool("done", { result: answers.map(({ text }) => text).join("\n") });
    };
    const [, result] = await outcomeOf(await startWorker(host));
    assert.match(backend.turns[0].text, /Never count goats/);
    assert.match(result, /Never count goats.*\nYou have no tool "remember"/);
  });

  it("is reminded once to call done", async () => {
    backend.script = (turn) => turn.say("Three, I think?");
    assert.deepEqual(await outcomeOf(await startWorker(host)), ["failed", "It stopped twice without calling done."]);
    assert.match(backend.turns[1].text, /before you called `done`/);
    assert.deepEqual([backend.turns.length, await host.inbox()], [2, []]);
  });

  it("gets three attempts through a provider's trouble", async () => {
    backend.script = () => Promise.reject(new RequestError(503, "Overloaded"));
    const worker = await startWorker(host);
    await turnsTaken(1, "stalled");
    await host.jump(MINUTE_MS);
    await turnsTaken(2, "stalled");
    await host.jump(5 * MINUTE_MS);
    const [state, result] = await outcomeOf(worker);
    assert.deepEqual([state, backend.turns.length], ["interrupted", 3]);
    assert.match(result, /Overloaded/);
  });

  it("carries on after a restart, and is stopped once it has worked for its time", async () => {
    backend.script = (turn) => turn.cancelled.then(() => ({ stopReason: "cancelled" }));
    const worker = await startWorker(host, { timeLimitMs: 2 * MINUTE_MS });
    await turnsTaken(1);
    await host.advance(MINUTE_MS);
    await host.restart({ downForMs: 5 * HOUR_MS });
    await turnsTaken(2);
    assert.equal(backend.turns[1].sessionId, backend.turns[0].sessionId);
    await host.advance(30 * SECOND_MS);
    assert.equal(worker().state, "running");
    await host.advance(30 * SECOND_MS);
    assert.deepEqual(await outcomeOf(worker), ["failed", "It did not finish within 2 minutes."]);
  });

  it("is told everything again when its conversation is lost", async () => {
    backend.script = (turn) => (backend.turns.length === 1 ? turn.say("Counting.") : hang());
    const worker = await startWorker(host);
    await turnsTaken(2);
    backend.script = finish;
    backend.conversations.clear();
    await host.restart();
    assert.deepEqual(await outcomeOf(worker), ["done", "Three."]);
    assert.match(backend.turns[2].text, /There are three/);
  });

  it("is stopped at its allowance", async () => {
    backend.script = async (turn) => {
      await turn.update({ sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount: 2, currency: "USD" } });
      return turn.cancelled.then(() => ({ stopReason: "cancelled" }));
    };
    const worker = await startWorker(host, { allowance: { dollars: 1, tokens: 1e6 } });
    await eventually(async () => {
      await host.advance(SECOND_MS);
      assert.equal(worker().state, "interrupted");
    });
    assert.deepEqual([worker().result, backend.turns.length], ["It used up its share of the budget.", 1]);
  });

  it("waits out a pause and asks the person if it may write, and is interrupted if it only reads", async () => {
    const reader = await startWorker(host);
    await turnsTaken(1);
    const folder = scratchFolder();
    const writer = await startWorker(host, { isReadOnly: false, folder, name: "builder" });
    await turnsTaken(2);
    await host.call("settings.set", { key: "paused", value: true });
    assert.deepEqual(await outcomeOf(reader), ["interrupted", "Everything was paused."]);

    backend.script = async (turn) => turn.tool("done", { result: await turn.askPermission("Edit a file") });
    await host.call("settings.set", { key: "paused", value: false });
    await turnsTaken(3, "needs-permission");
    await host.call("inbox.answer", { card: (await host.inbox())[0].id, answer: "1" });
    assert.deepEqual([await outcomeOf(writer), backend.turns[2].process.cwd], [["done", "allow"], folder]);
  });
});
