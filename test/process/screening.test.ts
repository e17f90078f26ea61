import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/overseer/base/clock";
import { homePaths } from "../../src/overseer/base/home";
import { cardRow } from "../../src/overseer/inbox/card";
import { Archive } from "../../src/overseer/store/archive";
import { systemDisk } from "../../src/overseer/store/disk";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { crash, hang, type Turn } from "../support/scripted-agent";
import { startTestHost, type TestHost } from "../support/test-host";
import { withStore } from "../support/with-store";

const judging =
  (verdict: string, more = {}) =>
  async (turn: Turn) => {
    for (const [card] of turn.text.matchAll(/card-\w{8}/g))
      await turn.tool("judge", { card, verdict, reason: "Known noise", ...more });
  };

describe("screening", () => {
  let host: TestHost;
  beforeEach(async () => {
    host = await startTestHost();
  });
  const alert = (key: string | undefined, title = `About ${key}`) => host.call("inbox.alert", { title, key });
  const alerts = async () => (await host.inbox()).filter(({ kind }) => kind === "alert");
  const reasons = async () => (await alerts()).map(({ reason }) => reason);
  const notesPath = () => join(host.home, "agents", "global", "NOTES.md");
  async function judged(key: string, title?: string) {
    const { id } = await alert(key, title);
    await host.overseerIs("idle");
    return id;
  }

  it("silences a card and its 100 repeats in one turn, until the words change, a day passes or it is off", async () => {
    const overseer = await host.startOverseer(judging("silence"));
    const card = await judged("lint");
    for (let repeat = 0; repeat < 100; repeat++)
      await host.person.call("inbox.alert", { title: "About lint", key: "lint" });
    await host.jump(6 * HOUR_MS);
    await host.overseerIs("idle");
    const [kept] = (await host.call("screening.list", {})).items;
    assert.deepEqual([kept.id, kept.status, kept.count, kept.reason], [card, "silenced", 101, "Known noise"]);
    assert.deepEqual([overseer.turns.length, await alerts()], [1, []]);

    const reworded = await judged("lint", "Lint crashed");
    await host.jump(DAY_MS);
    await host.overseerIs("idle");
    assert.equal(new Set([card, reworded, await judged("lint")]).size, 3);
    await host.call("agents.stop", { agent: "global" });
    await alert("lint");
    assert.equal((await alerts()).length, 1);
  });

  it("takes a task's failure for a repeat though its duration differs", async () => {
    const overseer = await host.startOverseer(judging("silence"));
    for (const durationMs of [1200, 95_000]) {
      await host.call("tasks.ended", { name: "lint", source: "npm", exitCode: 1, output: "3 problems", durationMs });
      await host.overseerIs("idle");
    }
    assert.deepEqual([overseer.turns.length, await alerts()], [1, []]);
  });

  it("merges a card and its repeats into an open one, for as long as that is open", async () => {
    const overseer = await host.startOverseer(judging("deliver"));
    const into = await judged("build");
    overseer.script = judging("merge", { into });
    const merged = await judged("tests");
    await alert("tests");
    const shown = (await alerts()).map(({ id, count, merged, reason }) => [id, count, merged, reason]);
    assert.deepEqual(shown, [[into, 3, ["About tests"], "Known noise"]]);
    await host.call("inbox.dismiss", { card: into });
    const again = await judged("tests");
    assert.notEqual(again, merged);
    assert.deepEqual(await reasons(), ["The overseer did not judge it."]);
  });

  it("lets no overseer silence a question, or a card that it does not hold", async () => {
    const overseer = await host.startOverseer(judging("silence"));
    const visible = [await alert(undefined), await alert("auth:github"), await alert("x", "A secret leaked")];
    assert.deepEqual([(await alerts()).length, overseer.turns.length], [3, 0]);
    overseer.script = async (turn) => {
      await judging("silence")(turn);
      for (const { id } of visible) await turn.tool("judge", { card: id, verdict: "silence", reason: "Mine" });
    };
    await (await host.mcp()).use("ask", { question: "Tabs or spaces?" });
    await host.overseerIs("idle");
    assert.deepEqual([(await host.inbox()).length, overseer.turns.length], [4, 1]);
  });

  const failingOpen: [string, () => Promise<unknown>, string][] = [
    ["after two minutes", () => host.advance(2 * MINUTE_MS), "The overseer did not judge it in time."],
    ["when the clock is set back", () => host.jump(-30_000), "The clock jumped while it was held."],
    ["when its words change", () => alert("lint", "The backup failed"), "It changed while it was held."],
    ["on a pause", () => host.call("settings.set", { key: "paused", value: true }), "Everything is paused."],
    ["when the overseer is switched off", () => host.call("agents.stop", { agent: "global" }), "The overseer is off."],
  ];
  for (const [when, act, reason] of failingOpen) {
    it(`releases a card ${when}`, async () => {
      await host.startOverseer(hang);
      await alert("lint");
      assert.deepEqual(await alerts(), []);
      await act();
      await host.jump(0);
      await host.call("inbox.alert", { title: "Wakes the keeper" });
      assert.deepEqual(await reasons(), [reason, null]);
    });
  }

  it("holds 20 cards at most, and none once the overseer has crashed", async () => {
    const overseer = await host.startOverseer(hang);
    for (let number = 0; number < 22; number++) await alert(`job-${number}`);
    assert.deepEqual(await reasons(), Array(2).fill("20 cards are held already."));
    void crash({ process: overseer.processes[0] });
    await host.overseerIs("failed");
    await alert("later");
    assert.equal((await alerts()).length, 23);
  });

  it("shows the overseer nothing of a project that is left out", async () => {
    const folder = scratchFolder("private");
    await host.call("settings.set", { key: "leftOutProjects", value: [folder] });
    const overseer = await host.startOverseer(hang);
    for (const output of ["one", "two"])
      await host.call("tasks.ended", { name: "hidden", source: "npm", folder, exitCode: 1, output });
    await host.jump(6 * HOUR_MS);
    assert.deepEqual([(await alerts()).length, overseer.turns.length], [1, 0]);
    await host.call("checkIns.now", { agent: "global" });
    const { text } = await (await eventually(() => overseer.turns[0] ?? assert.fail())).tool("brief");
    assert.match(text, /"states":\{"working":1\}/);
    assert.doesNotMatch(text, /hidden|private/);
  });

  it("brings back what the person wanted, corrects the notes, tells the overseer, and holds that key no more", async () => {
    const overseer = await host.startOverseer(judging("silence"));
    const card = await judged("lint", 'Lint "x"');
    const offered = async () => (await host.ledger()).filter((row) => row.mayBeWanted).map((row) => row.action);
    assert.deepEqual(await offered(), ["card.silenced"]);
    const { restored, noted, told } = await host.call("screening.wanted", { card });
    assert.deepEqual([restored.happened, noted.happened, told.happened], [true, true, true]);
    await host.overseerIs("idle");
    assert.deepEqual([await reasons(), await offered()], [["You wanted this."], []]);
    assert.match(readFileSync(notesPath(), "utf8"), /wanted a card that I silenced.*"Lint \\"x\\""/);
    assert.match(overseer.turns.at(-1).text, /wanted to see a card that you silenced.*```data\nLint "x"/s);
    assert.match(
      overseer.turns.at(-1).text,
      /\[rule .*from the person.*\] Let cards like this one reach.*"Lint \\"x\\""/,
    );

    await assert.rejects(host.call("screening.wanted", { card }), /already wanted/);
    await host.call("inbox.dismiss", { card });
    const next = await alert("lint");
    assert.deepEqual(await reasons(), ["You wanted cards with this key."]);
    await assert.rejects(host.call("screening.wanted", { card: next.id }), /no overseer is keeping/);
  });

  it("says which effects of wanting a card did not happen", async () => {
    await host.startOverseer(hang);
    const task = { name: "lint", source: "npm", output: "" };
    await host.call("tasks.ended", { ...task, exitCode: 1 });
    const [{ id: card }] = (await host.call("screening.list", {})).items;
    await host.call("tasks.ended", { ...task, exitCode: 0 });
    await host.call("agents.stop", { agent: "global" });
    mkdirSync(notesPath());
    const { restored, noted, told } = await host.call("screening.wanted", { card });
    assert.deepEqual([restored.happened, noted.happened, told.happened], [false, false, false]);
    assert.match(`${restored.says} ${noted.says} ${told.says}`, /already withdrawn.*not a file.*is off/);
  });

  it("brings back a card that has moved to the archive", async () => {
    await host.startOverseer(judging("silence"));
    const card = await judged("lint");
    await host.call("agents.stop", { agent: "global" });
    const folder = homePaths(host.home).archive("cards");
    await withStore(host, (store) =>
      new Archive({ store, disk: systemDisk, folder, table: "cards", row: cardRow }).moveOld({ keep: 0 }),
    );
    await assert.rejects(host.call("inbox.dismiss", { card }), /there is no card/);
    assert.equal((await host.call("screening.list", {})).items[0].id, card);
    await host.call("screening.wanted", { card });
    assert.deepEqual(
      [(await alerts()).map(({ title }) => title), (await host.call("screening.list", {})).items],
      [["About lint"], []],
    );
  });

  it("announces only so many cards a day, and always those that block or are never held", async () => {
    await host.call("settings.set", { key: "interruptBudget", value: 2 });
    await host.startOverseer(judging("deliver"));
    const window = await host.joinWindow();
    const announced = async (announces?: "none") =>
      (await host.call("windows.claimNotifications", { window: window.id, announces })).cards
        .filter(({ kind }) => kind !== "report")
        .map(({ title }) => title);
    const outcomes = [];
    for (const [key, announces] of [["a", "none"], ["b"], ["c"], ["d"], ["security"]] as const) {
      await judged(key, key);
      outcomes.push(await announced(announces));
    }
    await (await host.mcp()).use("ask", { question: "Push?" });
    assert.deepEqual([...outcomes, await announced()], [[], ["b"], ["c"], [], ["security"], ["Push?"]]);
    assert.equal((await host.inbox()).length, 6);
    await host.jump(DAY_MS);
    await judged("e", "e");
    assert.deepEqual(await announced(), ["e"]);
  });
});
