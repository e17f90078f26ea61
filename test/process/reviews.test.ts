import assert from "node:assert/strict";
import { join } from "node:path";
import { HOUR_MS, MINUTE_MS } from "../../src/overseer/base/clock";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { hang, type Turn } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";
import { credentialOfRun, send } from "../unit/api/requests";

const agent = "global";
const isReviewer = ({ text }: Turn) => text.includes("This is the record of");
const finding = (topic: string, isAboutLead = false) => ({
  title: `Mend ${topic}`,
  evidence: "See above.",
  topic,
  isAboutLead,
});

describe("review rounds", () => {
  let host: TestHost;
  let backend: Awaited<ReturnType<TestHost["scriptOverseer"]>>;
  let findings: object[];
  let load: number;
  async function review(turn: Turn) {
    if (!isReviewer(turn)) return;
    await turn.tool("findings", { findings });
    await turn.tool("done", { result: "Read it all." });
  }
  beforeEach(async () => {
    [findings, load] = [[], 0];
    host = await startTestHost({ loadPerCore: () => load });
    backend = await host.startOverseer(review);
  });

  const rounds = async (of = agent) => (await host.call("reviews.list", { agent: of })).items;
  const latestIs = (status: string, of = agent) =>
    eventually(async () => {
      const [round] = await rounds(of);
      assert.equal(round?.status, status);
      return round;
    });
  async function reviewNow(of = agent) {
    await host.call("reviews.start", { agent: of });
    return latestIs("done", of);
  }
  const ownTurns = () => backend.turns.filter((turn) => !isReviewer(turn));

  it("cost nothing on an idle day, and after news run once without waking the overseer", async () => {
    for (let hour = 0; hour < 24; hour += 6) await host.jump(6 * HOUR_MS);
    assert.deepEqual([await rounds(), backend.turns], [[], []]);
    await host.call("agents.set", { agent, heartbeatMinutes: 0, reviewMinutes: 360 });
    await host.call("inbox.alert", { title: "The cache is cold" });
    await host.jump(6 * HOUR_MS);
    assert.equal((await latestIs("done")).lens, "Meta");
    await host.jump(6 * HOUR_MS);
    assert.deepEqual([(await rounds()).length, ownTurns()], [1, []]);
  });

  it("give another vendor's cheapest model only scrubbed evidence, and only when that is allowed", async () => {
    const key = ["sk", "x".repeat(30)].join("-");
    const other = await host.startAgent("other", review);
    other.models = ["grand", "tiny-mini"];
    await host.call("agents.send", { agent, text: `Always deploy with ${key} please.` });
    await eventually(() => assert.equal(ownTurns().length, 1));
    assert.equal((await reviewNow()).backend, "scripted");

    await assert.rejects(host.call("settings.set", { key: "reviewBackends", value: ["nobody"] }), /nobody/);
    await host.call("settings.set", { key: "reviewBackends", value: ["scripted", "codex", "scripted-2"] });
    let recalled = "";
    other.script = async (turn) => {
      if (isReviewer(turn)) recalled = (await turn.tool("recall", { query: "deploy" })).text;
      await review(turn);
    };
    const { lens, backend: ranOn, model } = await reviewNow();
    assert.deepEqual([lens, ranOn, model], ["Red Team", "scripted-2", "tiny-mini"]);
    const { text } = other.turns.find(isReviewer);
    assert.match(text, /Always deploy with \[secret removed\]/);
    assert.match(recalled, /no memory/);
    assert.ok(!JSON.stringify([text, other.opened]).includes(key));
  });

  it("pass over an allowed backend's models that are the agent's vendor's", async () => {
    const [same, mixed] = [await host.startAgent("same", review), await host.startAgent("mixed", review)];
    [backend.models, same.models, mixed.models] = [["opus"], ["claude-haiku"], ["claude-haiku", "gpt-mini"]];
    await host.call("agents.set", { agent, model: "opus" });
    await host.call("settings.set", { key: "reviewBackends", value: ["scripted-2", "scripted-3"] });
    assert.equal((await reviewNow()).model, "gpt-mini");
  });

  it("are skipped, saying why, when POST /crew/reviewers finds no backend that can run", async () => {
    const secret = credentialOfRun(backend);
    backend.script = hang;
    await host.call("agents.send", { agent, text: "Get reviewed." });
    await eventually(() => assert.equal(ownTurns().length, 1));
    await host.call("settings.set", {
      key: "customBackends",
      value: { scripted: { command: join(host.home, "gone") } },
    });
    assert.equal((await send(host, "/crew/reviewers", { secret })).status, 200);
    assert.match((await latestIs("skipped")).reason, /No reviewer can run.*gone/);
  });

  it("turn at most 10 findings into tasks that need grounds to close, and flag those that are overdue", async () => {
    await host.call("agents.set", { agent, heartbeatMinutes: 0 });
    findings = Array.from({ length: 12 }, (_, index) => finding(`fault ${index}`));
    const tasks = (await reviewNow()).findings.map(({ task }) => task);
    assert.deepEqual(
      tasks.map(({ dueAt }) => dueAt - host.clock.now()),
      Array(10).fill(2 * HOUR_MS),
    );
    const { text, tool } = await eventually(() => ownTurns()[0] ?? assert.fail("It was not told."));
    const [{ id }, second, third, ...others] = tasks;
    assert.ok(text.includes(`${id}: Mend fault 0`));
    for (const grounds of [{}, { proof: "Fixed." }, { sticksBy: "check" }])
      assert.match((await tool("finding", { id, ...grounds })).text, /give proof and sticksBy/);
    await tool("finding", { id, sticksBy: "playbook", proof: "A new rule." });
    for (const each of [second, ...others]) await tool("finding", { id: each.id, reason: "Not so." });
    await assert.rejects(host.agent.call("reviews.settle", { id: third.id, reason: "Mine" }), /no such finding/);

    await host.jump(2 * HOUR_MS);
    await eventually(() => assert.match(ownTurns()[1].text, new RegExp(`${third.id} is overdue`)));
    assert.deepEqual(
      (await rounds())[0].findings.slice(0, 3).map(({ task }) => [task.status, task.isOverdue, task.proof]),
      [
        ["done", false, "playbook: A new rule."],
        ["dropped", false, null],
        ["open", true, null],
      ],
    );
  });

  it("can be asked for, and a finding accepted, at the command line", async () => {
    const cli = scratchHome({ home: host.home });
    findings = [finding("slow build")];
    assert.match((await cli.run(["review"])).stdout, /through the lens Meta/);
    const { id } = (await latestIs("done")).findings[0].task;
    await cli.run(["finding", id, "--sticks-by", "check", "--proof", "A timer."]);
    assert.equal((await rounds())[0].findings[0].task.proof, "check: A timer.");
  });

  it("tell the person once of a repeated finding about the one reviewed", async () => {
    const told: number[] = [];
    for (const topic of ["Skips proof", "skips-proof", "skips proof"]) {
      findings = [finding(topic, true), finding("slow build")];
      await reviewNow();
      const cards = await host.inbox();
      told.push(cards.length);
      for (const { id } of cards) await host.call("inbox.dismiss", { card: id });
    }
    assert.deepEqual(told, [0, 1, 0]);
    assert.equal(new Set((await rounds()).flatMap((round) => round.findings.map(({ task }) => task.id))).size, 2);
  });

  it("wait for a stopped agent however long, and for a busy machine three times, with the same lens", async () => {
    await host.call("agents.stop", { agent });
    await host.call("reviews.start", { agent });
    for (let step = 0; step < 5; step++) await host.jump(HOUR_MS);
    assert.match((await latestIs("waiting")).reason, /until its agent runs\. It is off/);
    await assert.rejects(host.call("reviews.start", { agent }), /under way/);
    load = 9;
    await host.call("agents.start", { agent });
    for (const count of [1, 2, 3]) {
      const { postponements, reason } = await latestIs("waiting");
      assert.deepEqual([postponements, reason], [count, "The machine is busy."]);
      if (count === 2) await host.restart();
      await host.overseerIs("idle");
      await host.jump(15 * MINUTE_MS);
    }
    const { lens, reason } = await latestIs("done");
    assert.deepEqual([lens, reason], ["Meta", "It started late, postponed 3 times."]);
  });

  it("run two at once, and postpone a third", async () => {
    backend.script = hang;
    const names = [agent, "second", "third"];
    for (const name of names.slice(1))
      await host.call("agents.create", { name, kind: "overseer", backend: "scripted", start: true });
    for (const name of names) await host.call("reviews.start", { agent: name });
    await latestIs("running", "second");
    assert.equal((await latestIs("waiting", "third")).reason, "Two reviews are running already.");
  });

  it("report a refused reviewer to the agent that asked and to the person, and keep the lens", async () => {
    await host.call("agents.set", { agent, workerTypes: ["builder"] });
    backend.script = (turn) => backend.turns.length === 1 && turn.tool("review");
    await host.call("agents.send", { agent, text: "Get reviewed." });
    assert.match((await latestIs("skipped")).reason, /allows global no reviewer/);
    await eventually(() => assert.match(backend.turns[1].text, /Do not review yourself/));
    assert.deepEqual(
      (await host.inbox()).map(({ title }) => title),
      ["The review of global was skipped"],
    );
    backend.script = review;
    await host.call("agents.set", { agent, workerTypes: null });
    assert.equal((await reviewNow()).lens, "Meta");
    assert.deepEqual(await host.inbox(), []);
  });
});
