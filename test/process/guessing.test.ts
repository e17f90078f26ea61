import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { MINUTE_MS } from "../../src/overseer/base/clock";
import { homeContents } from "../support/home-contents";
import { startShell } from "../support/pty";
import { edited, plainFrame, realScreens } from "../support/real-screens";
import { scratchFolder } from "../support/scratch";
import { startTestHost, type TestHost } from "../support/test-host";
import { agentAt } from "../unit/terminals/terminal-agent";

const CLAUDE = realScreens("claude");
const real = (scene: string) => CLAUDE[`90x16 ${scene}`];
const withDraft = (draft: string) => edited(real("question"), /^❯$/m, `❯ ${draft}`);

describe("a terminal whose screen is read", () => {
  const folder = scratchFolder("project");
  let shell: Awaited<ReturnType<typeof startShell>>;
  let pid: number;
  let host: TestHost;
  let window: Awaited<ReturnType<TestHost["joinWindow"]>>;

  // A foreground process with the CLI's name stands for it.
  before(async () => {
    symlinkSync("/bin/sleep", join(folder, "claude"));
    shell = await startShell({ cwd: folder, env: {} });
    shell.type(`sh -c 'echo "agent $$ is up"; exec ./claude 300'\r`);
    pid = Number((await shell.shows(/agent (\d+) is up/))[1]);
  });
  after(() => shell.stop());
  beforeEach(async () => {
    host = await startTestHost();
    window = await host.joinWindow({ terminals: [shell.pid] });
  });

  async function show(shows, { agent = "claude", forMs = 1000, isLate = false } = {}) {
    const screen = { terminal: shell.pid, watch: "w1", agent, isLate, name: "bash", folder: null, shows };
    await host.call("terminals.show", { window: window.id, screens: [screen] });
    await host.advance(forMs);
  }
  const sessions = async () => (await host.call("sessions.list", {})).items;
  const standing = async () => (await sessions()).map(({ state, knownBy }) => `${state} by ${knownBy}`);
  const claim = async () =>
    (await host.call("terminals.claimInput", { window: window.id })).input.map(({ keys }) => keys);
  async function answered() {
    await show(real("working"));
    await show(real("question"));
    const [{ id }] = await host.inbox();
    await host.call("inbox.answer", { card: id, answer: "Tabs\nplease" });
    return id;
  }

  it("raises a labelled card with no secret in it, hands it to no overseer, and clears it when the screen moves on", async () => {
    await host.startOverseer();
    const secret = `sk-${"a1".repeat(20)}`;
    await show(real("working"));
    await show(edited(real("question"), "I looked at the files.", `I found ${secret}.`));
    const [card] = await host.inbox();
    assert.match(card.title, /^The project mixes.*tabs or to spaces\?$/);
    assert.match(card.reason, /guess/);
    assert.match(card.body, /I found \[secret removed\]/);
    assert.deepEqual(await standing(), ["asking by guess"]);
    assert.ok(!JSON.stringify(await homeContents(host)).includes(secret));

    await show(real("permission"));
    const cards = (await host.inbox()).map(({ kind, answerable }) => [kind, answerable]);
    assert.deepEqual(cards, [["approval", false]]);
    await show("ended");
    assert.deepEqual([await standing(), await host.inbox()], [["ended by guess"], []]);
  });

  it("takes a resumed conversation's last words for history, and a passing frame for nothing", async () => {
    await show(real("limit"));
    await show(real("permission"), { forMs: 300 });
    await show(real("question"));
    assert.deepEqual([await standing(), await host.inbox()], [["idle by guess"], []]);
  });

  it("is asking when a spinner is left beside a question", async () => {
    await show(edited(real("question"), /✻ Brewed.*/, "✻ Brewing…"));
    assert.deepEqual(await standing(), ["working by guess"]);
    await host.advance(5000);
    assert.deepEqual(await standing(), ["asking by guess"]);
  });

  it("pastes an answer only into an empty box, and presses Enter only when the box holds just that", async () => {
    const card = await answered();
    for (const frame of [withDraft("my draft"), real("menu"), plainFrame("shell>"), real("done")]) {
      await show(frame, { forMs: 300 });
      assert.deepEqual(await claim(), []);
    }
    await show(real("question"));
    assert.deepEqual(await claim(), [`\x1b[200~Answer to ${card}: Tabs please \x1b[201~`]);
    await show(withDraft(`Answer to ${card}: Tabs please and mine`));
    assert.deepEqual(await claim(), []);
    await show(withDraft(`Answer to ${card}: Tabs please`));
    assert.deepEqual([await claim(), await claim()], [["\r"], []]);
    await show(real("working"), { forMs: MINUTE_MS });
    assert.deepEqual([await standing(), await host.inbox()], [["working by guess"], []]);
  });

  it("gives the card back when the screen never shows that the answer went in", async () => {
    await answered();
    assert.equal((await claim()).length, 1);
    await host.advance(MINUTE_MS);
    assert.match((await host.inbox())[0].reason, /did not arrive/);
  });

  it("types nothing into the shell of an agent that is suspended", async () => {
    await answered();
    shell.type("\x1a");
    await shell.shows(/Stopped/);
    const keys = await claim();
    shell.type("fg\r");
    assert.deepEqual(keys, []);
    assert.match((await host.inbox())[0].reason, /the shell would have got it/);
  });

  it("keeps its card when another host takes over, and ends when no window reads it any more", async () => {
    await show(real("working"));
    await show(real("question"));
    const cards = await host.inbox();
    await host.restart();
    window = await host.joinWindow({ terminals: [shell.pid] });
    await show(real("question"), { forMs: MINUTE_MS });
    assert.deepEqual(await host.inbox(), cards);
    await window.leave();
    await host.advance(MINUTE_MS);
    assert.match((await sessions())[0].detail, /can no longer be read/);
  });

  it("is one session, which hooks take over, and whose screen fills in what they leave out", async () => {
    await show(real("permission"));
    const [{ id }] = await sessions();
    const agent = await agentAt(host, pid, folder);
    await show(real("limit"));
    assert.deepEqual([(await agent.session()).id, await standing(), await host.inbox()], [id, ["idle by hook"], []]);

    await agent.prompt("Go");
    await show(real("working"));
    await agent.showPermission();
    await host.advance(5000);
    await show(real("permission"));
    assert.equal((await host.inbox()).length, 1);
    await show(real("tool"));
    assert.deepEqual([await standing(), await host.inbox()], [["working by hook"], []]);
    await show(real("interrupted-tool"), { forMs: 4000 });
    assert.deepEqual(await standing(), ["idle by guess"]);

    await agent.endTurn("Which file?");
    await window.report({ lookingAt: null });
    await show(real("menu"));
    await host.call("inbox.answer", { card: (await host.inbox())[0].id, answer: "The first" });
    assert.deepEqual(await claim(), []);
    assert.match((await agent.session()).waiting, /when the menu in its terminal is closed/);
    await show(real("question"));
    assert.equal((await claim()).length, 1);
  });

  it("is one session when the person's pattern names an alias of a CLI whose hooks report", async () => {
    await show(real("permission"), { agent: "cc" });
    const agent = await agentAt(host, pid, folder);
    await agent.prompt("Go");
    await show(real("working"), { agent: "cc" });
    await agent.endTurn("Which file?");
    await show(real("question"), { agent: "cc" });
    assert.deepEqual(await standing(), ["asking by hook"]);
    assert.deepEqual(
      (await host.inbox()).map(({ title }) => title),
      ["Which file?"],
    );
  });

  it("shows a dialog that holds a hooked agent up before its first prompt, and none between two turns", async () => {
    const agent = await agentAt(host, pid, folder);
    const showDialog = () => show(real("dialog")).then(() => host.advance(3000));
    await showDialog();
    assert.deepEqual(await standing(), ["asking by guess"]);
    await show(real("idle"));
    assert.deepEqual([await standing(), await host.inbox()], [["idle by hook"], []]);
    await agent.prompt("Go");
    await agent.endTurn("Done.");
    await showDialog();
    assert.deepEqual(await standing(), ["idle by hook"]);
  });

  describe("beside hooks that do not report a dialog", () => {
    const GEMINI = realScreens("gemini");
    const [working, limit] = [GEMINI["90x16 working"], GEMINI["160x50 limit"]];
    const gemini = (frame, forMs = 3000) => show(frame, { agent: "gemini" }).then(() => host.advance(forMs));
    const titles = async () => (await host.inbox()).map(({ title }) => title);
    let agent: Awaited<ReturnType<typeof agentAt>>;

    beforeEach(async () => {
      agent = await agentAt(host, pid, folder, "gemini");
      await agent.prompt("Go");
      await gemini(working);
    });

    it("is limited on its model while a quota dialog shows, and works again when the turn goes on", async () => {
      await gemini(limit, 2000);
      assert.deepEqual(await standing(), ["working by hook"]);
      await host.advance(10 * MINUTE_MS);
      assert.deepEqual([await standing(), await titles()], [["limited by guess"], ["gemini reached its usage limit"]]);
      assert.equal((await agent.session()).model, "gemini-2.5-pro");
      await gemini(working);
      assert.deepEqual([await standing(), await titles()], [["working by hook"], []]);
    });

    it("keeps one alert when the dialog is closed and the hook then tells of the limit", async () => {
      await gemini(limit);
      const [{ id }] = await host.inbox();
      await gemini(GEMINI["90x16 idle"]);
      await agent.report({ type: "failed", state: "limited", message: "No quota." });
      assert.deepEqual([await standing(), (await host.inbox()).map((card) => card.id)], [["limited by hook"], [id]]);
      await agent.prompt("Again");
      assert.deepEqual(await titles(), []);
    });

    it("takes an overloaded model for a failure, and no limit", async () => {
      await gemini(edited(limit, /Usage limit reached.*models\./, "We are currently experiencing high demand."));
      assert.deepEqual(await standing(), ["failed by guess"]);
    });

    it("has a card for a question until it is answered there, and only the hook's once that reports", async () => {
      await gemini(GEMINI["90x16 dialog"]);
      assert.deepEqual([await standing(), (await host.inbox())[0].answerable], [["asking by guess"], false]);
      await gemini(GEMINI["90x16 permission"]);
      assert.deepEqual([await standing(), (await titles()).length], [["needs-permission by guess"], 1]);
      await agent.showPermission();
      await host.advance(MINUTE_MS);
      assert.deepEqual([await standing(), await titles()], [["needs-permission by hook"], ["Allow call-1?"]]);
      await gemini(working);
      assert.deepEqual([await standing(), await titles()], [["working by hook"], []]);
    });
  });

  it("stalls after five silent minutes, unless a tool call is running, and recovers at a sign of work", async () => {
    await show(real("tool"), { forMs: 6 * MINUTE_MS });
    assert.deepEqual(await standing(), ["working by guess"]);
    await show(real("working"), { forMs: 4 * MINUTE_MS });
    await show(edited(real("working"), /^\S(?= \w+…)/m, "·"), { forMs: 2 * MINUTE_MS });
    assert.deepEqual(await standing(), ["stalled by guess"]);
    await show(real("tool"));
    assert.deepEqual(await standing(), ["working by guess"]);
  });

  it("stalls without a screen too, unless a process that the turn started still runs", async () => {
    const [quiet, busy] = [await agentAt(host, pid, folder), await agentAt(host, shell.pid, folder)];
    for (const agent of [quiet, busy]) await agent.prompt("Go");
    await host.advance(6 * MINUTE_MS);
    assert.deepEqual(await standing(), ["working by hook", "stalled by hook"]);
    await quiet.report({ type: "tool-finished", thread: "", call: "c" });
    assert.equal((await quiet.session()).state, "working");
  });

  it("does not take an agent for working that has drawn nothing since it was adopted", async () => {
    await show({ rows: [], faint: [], title: "" }, { isLate: true });
    await host.advance(MINUTE_MS);
    assert.deepEqual(await standing(), ["starting by guess"]);
    assert.match((await sessions())[0].detail, /Resize its terminal/);
    await show(real("idle"), { isLate: true });
    assert.deepEqual([await standing(), (await sessions())[0].detail], [["idle by guess"], null]);
  });

  it("adopts any terminal, and offers no way to type into it", async () => {
    await show("shell", { agent: null });
    await show(plainFrame("Should I go on?\n>"), { agent: null });
    assert.deepEqual(
      (await host.inbox()).map(({ source, answerable }) => [source, answerable]),
      [["bash", false]],
    );
    await show("stopped", { agent: null });
    const deeds = (await host.ledger()).filter(({ action }) => action === "terminal.watched");
    assert.deepEqual(
      deeds.map(({ summary }) => summary),
      ["Started watching bash", "Stopped watching bash"],
    );
  });
});
