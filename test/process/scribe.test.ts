import assert from "node:assert/strict";
import { HOUR_MS, MINUTE_MS } from "../../src/overseer/base/clock";
import { eventually } from "../support/eventually";
import type { Turn } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";
import { startWorker } from "../support/workers";

const isPass = (turn: Turn) => /# The conversation of|before you called `done`/.test(turn.text);
const done = (turn: Turn) => turn.tool("done", { result: "Read." });
const untilCancelled = (turn: Turn) => turn.cancelled.then(() => ({ stopReason: "cancelled" }));

describe("the scribe", () => {
  let host: TestHost;
  let backend: Awaited<ReturnType<TestHost["startOverseer"]>>;
  let lead: (turn: Turn) => unknown;
  let scribe: (turn: Turn) => unknown;
  beforeEach(async () => {
    host = await startTestHost({ env: { OVERSEER_REFLECT: "1" } });
    [lead, scribe] = [(turn) => turn.say("Noted."), done];
    await host.call("agents.set", { agent: "global", heartbeatMinutes: 0, reviewMinutes: 0 });
    backend = await host.startOverseer((turn) => (isPass(turn) ? scribe(turn) : lead(turn)));
  });
  const passes = () => backend.turns.filter((turn) => turn.text.includes("# The conversation of"));
  const health = () => host.call("memory.health", { agent: "global" });
  // A jump of the clock is a sleeping computer, which has a card of its own.
  const isNews = (title: string) => !title.startsWith("Work stopped");
  const titles = async () => (await host.inbox()).map((card) => card.title).filter(isNews);
  async function say(text: string) {
    await host.call("agents.send", { agent: "global", text });
    await host.overseerIs("idle");
    return backend.turns.at(-1).text;
  }
  const passesEnded = (count: number) =>
    eventually(async () => {
      const [latest] = (await host.call("sessions.list", {})).items;
      assert.deepEqual([passes().length, latest?.state, (await health()).scribeState], [count, "ended", "waiting"]);
    });
  /** No pass starts until the last minute of this wait. */
  async function startsAfter(minutes: number) {
    await host.jump((minutes - 1) * MINUTE_MS);
    assert.equal((await health()).scribeState, "waiting");
    await host.jump(MINUTE_MS);
  }

  it("saves what passes the checks, on its own model, and the agent is told", async () => {
    backend.models = ["large", "small"];
    await host.call("agents.set", { agent: "global", reflectModel: "small" });
    await say("Never answer for the billing agent.");
    lead = (turn) => turn.tool("done", { result: "Three.", learned: "Always skip the slow tests." });
    const worker = await startWorker(host);
    await eventually(() => assert.ok(worker().isCleared));
    lead = (turn) => turn.say("Noted.");
    const facts = ["One", "Two", "Three"].map((text) =>
      host.call("memory.write", { agent: "global", kind: "fact", text }),
    );
    const items = (await Promise.all(facts)).map(({ id }) => id);
    const said = { message: 1, quote: "Never answer for the billing agent" };
    let results: string[];
    scribe = async (turn) => {
      const proposals = [
        { kind: "rule", text: "Leave billing's questions to the person.", ...said },
        { kind: "rule", text: "Skip slow tests.", message: 3, quote: "Always skip the slow tests" },
        ...["First", "Second", "Third"].map((text) => ({ kind: "pattern", text, items })),
        ...["skill", "job", "job"].map((kind) => ({ kind, text: "Sort billing out.", ...said })),
      ];
      results = JSON.parse((await turn.tool("propose", { proposals })).text).results.flatMap(Object.keys);
      await turn.tool("done", { result: "Read.", learned: "Scribes read." });
    };
    await startsAfter(60);
    await passesEnded(1);

    assert.equal(results.join(" "), "saved refused saved saved refused saved saved refused");
    assert.deepEqual(backend.chosenModels, ["small"]);
    assert.match(
      passes()[0].text,
      /Message 1; [^;]+; from the person\n```data\nNever answer[\s\S]*from the lead\n```data\nNoted/,
    );
    assert.deepEqual(await titles(), ["The scribe suggests a change to global's job"]);
    const { unreadCharacters, nextPassAt, lastPassAt } = await health();
    assert.deepEqual([unreadCharacters, nextPassAt, lastPassAt], [0, null, host.clock.now()]);
    const next = await say("Hello.");
    assert.match(
      next,
      /person's own words.*\] Never answer for the billing agent\.\n[^`]*```data\n.*scribe's wording.*Leave billing's/,
    );
    assert.match(next, /```data\n[^`]*unconfirmed\] First[^`]*Suggested as a skill/);
    assert.doesNotMatch(next, /Skip slow tests/);
  });

  it("reads what the lead replied, and the person's answers apart from its questions", async () => {
    lead = async (turn) => {
      const held = /Settle (card-\w+)/.exec(turn.text)?.[1];
      if (held) return turn.tool("reply", { card: held, answer: "Use tabs.", reason: "The formatter does." });
      const questions = [{ question: "Always skip the tests?" }, { question: "Which port?" }];
      const { card } = JSON.parse((await turn.tool("ask", { questions })).text);
      await host.call("inbox.answer", { card, typed: ["Certainly not", "Port eighty"] });
      for (const _ of [1, 2]) await turn.tool("answers");
    };
    await say("Begin.");
    await (await host.mcp("Builder")).use("ask", { question: "Tabs or spaces?" });
    await host.overseerIs("idle");
    await startsAfter(60);
    await passesEnded(1);
    const said = (who: string) =>
      [...passes()[0].text.matchAll(new RegExp(`^Message.*; from the ${who}.*\n\`+data\n([^\`]*)\n`, "gm"))].map(
        (each) => each[1],
      );
    assert.deepEqual(said("person"), ["Begin.", "Certainly not", "Port eighty"]);
    assert.deepEqual(said("lead"), ["Use tabs.\n\nThe formatter does."]);
  });

  it("retires the person's item when they say that its event came", async () => {
    const { id } = await host.call("memory.write", { agent: "global", text: "Merge nothing", endsOn: "the release" });
    await host.jump(MINUTE_MS);
    lead = (turn) => turn.say("So the release is out.");
    await say("Good news: the release is out.");
    const proposals = [2, 1].map((message) => ({
      kind: "ended",
      text: "Over.",
      items: [id],
      message,
      quote: "the release is out",
    }));
    let results: string;
    scribe = async (turn) => {
      results = (await turn.tool("propose", { proposals })).text;
      await done(turn);
    };
    await startsAfter(60);
    await passesEnded(1);
    assert.match(results, new RegExp(`only the person can say.*"saved":"${id}"`));
    assert.deepEqual((await host.call("memory.read", { agent: "global" })).items, []);
  });

  it("lets two read at once, and a third when one is done", async () => {
    const release: (() => void)[] = [];
    scribe = (turn) => new Promise<void>((resolve) => release.push(resolve)).then(() => done(turn));
    const agents = ["global", "Second", "Third"];
    for (const name of agents.slice(1)) await host.call("agents.create", { name, backend: "scripted", start: true });
    lead = (turn) => turn.update({ sessionUpdate: "compaction_update", compactionId: "1", status: "completed" });
    for (const agent of agents) await host.call("agents.send", { agent, text: "Work." });
    for (const agent of agents) await host.agentIs(agent, "idle");
    await host.jump(5 * MINUTE_MS);
    await eventually(() => assert.equal(release.length, 2));
    const states = await Promise.all(agents.map((agent) => host.call("memory.health", { agent })));
    assert.deepEqual(states.map(({ scribeState }) => scribeState).sort(), ["reading", "reading", "waiting"]);
    release[0]();
    await eventually(() => assert.equal(release.length, 3));
  });

  it("reads a backlog oldest first and once, and a compacted conversation soon", async () => {
    for (const letter of "abcde") await say(letter.repeat(19_000));
    await startsAfter(5);
    await passesEnded(1);
    await host.restart();
    await startsAfter(55);
    await passesEnded(2);
    lead = (turn) => turn.update({ sessionUpdate: "compaction_update", compactionId: "1", status: "completed" });
    await say("Carry on.");
    await startsAfter(5);
    await passesEnded(3);
    const read = passes().map(({ text }) => [...text.matchAll(/^Message (\d+);/gm)].map(([, number]) => number).join());
    assert.deepEqual(read, ["1,2,3,4,5,6,7,8", "9,10", "11"]);
    await host.jump(5 * HOUR_MS);
    await passesEnded(3);
  });

  it("gives way to a turn, backs off, and reports a failure once until it is mended", async () => {
    scribe = untilCancelled;
    await say("x".repeat(100));
    await startsAfter(60);
    await eventually(() => assert.equal(passes().length, 1));
    await say("Still there?");
    await passesEnded(1);
    assert.deepEqual(await titles(), []);

    scribe = (turn) => turn.say("I would rather not.");
    await startsAfter(60);
    await passesEnded(2);
    assert.deepEqual(await titles(), ["The memory of global is falling behind"]);
    assert.match(await say("How are you?"), /The scribe's last pass failed.*stopped twice/);

    scribe = done;
    await startsAfter(60);
    await passesEnded(3);
    assert.match(passes()[2].text, /^Message 1;[\s\S]*^Message 6;/m);
    assert.deepEqual([await titles(), (await health()).troubles], [[], []]);
  });

  it("keeps to a tenth of the budget, and says when that leaves hours unread", async () => {
    await host.call("agents.set", { agent: "global", tokens: 1000 });
    scribe = (turn) => done(turn).then(() => ({ usage: { inputTokens: 90, outputTokens: 10, totalTokens: 100 } }));
    await say("One.");
    await startsAfter(60);
    await passesEnded(1);
    await say("Two.");
    await host.jump(6 * HOUR_MS);
    assert.deepEqual(await titles(), []);
    await host.advance(HOUR_MS);
    assert.deepEqual([passes().length, await titles()], [1, ["The memory of global is falling behind"]]);
  });

  it("can be switched off for one agent or all, and then catches up without a card", async () => {
    await say("Use tabs.");
    for (const [key, own] of [
      ["memory", true],
      ["reflect", true],
      [undefined, false],
    ] as const) {
      await host.call("agents.set", { agent: "global", reflect: false });
      for (const each of ["memory", "reflect"] as const)
        await host.call("settings.set", { key: each, value: each !== key });
      await host.call("agents.set", { agent: "global", reflect: own });
      await host.jump(7 * HOUR_MS);
      assert.deepEqual([(await health()).scribeState, passes().length], ["off", 0]);
    }
    await host.call("agents.set", { agent: "global", reflect: null });
    await passesEnded(1);
    assert.deepEqual(
      (await host.ledger()).filter(({ action, summary }) => action === "card.raised" && isNews(summary)),
      [],
    );
  });
});
