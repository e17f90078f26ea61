import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { HostClient } from "../../src/overseer/api/client";
import { finish, GOAL, PLAN, pass } from "../process/crews/support";
import { type Editor, startEditor } from "../rig/editor";
import type { EditorWindow } from "../rig/editor-window";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { gitRepository } from "../support/git-repository";
import { startHostedServer } from "../support/hosted-server";
import { connectMcp } from "../support/mcp-client";
import { scratchFolder } from "../support/scratch";
import { cardIn, hang, startScriptedAgent } from "../support/scripted-agent";
import { idleProcess } from "../unit/terminals/terminal-agent";

const HOSTILE = [
  "<script>document.title = 'ran'</script> <img src=x onerror=\"document.title = 'ran'\">",
  "[run](command:workbench.action.closeAllEditors) [script](javascript:alert(1))",
  "![pixel](https://example.invalid/pixel.png) **bold**",
].join("\n");

const FINDINGS = [
  { title: "It silences alerts that you want", evidence: "You brought the nightly lint back.", topic: "silencing" },
  { title: "Its answers cite no rule", evidence: "<b>Use spaces</b> rests on nothing.", topic: "grounds" },
];

describe("the panels", () => {
  const folder = scratchFolder("workspace");
  const programs = scratchFolder("programs");
  const policyErrors: string[] = [];
  let editor: Editor;
  let window: EditorWindow;
  let cli: ReturnType<typeof scratchHome>;
  let asker: Awaited<ReturnType<typeof connectMcp>>;
  let overseer: Awaited<ReturnType<typeof startScriptedAgent>>;

  const page = () => window.webview();
  const button = (within, name) => within.getByRole("button", { name, exact: true });
  const card = (title) => page().getByRole("article", { name: title, exact: true });
  const answerBox = (title) => card(title).getByRole("textbox", { name: "Your answer" });
  const ask = async (question, more = {}) => JSON.parse((await asker.call("ask", { question, ...more })).text).card;

  async function open(title) {
    await window.runCommand(`Overseer: Open ${title}`);
    await window.page.locator(".tab.active", { hasText: `Overseer ${title}` }).waitFor();
    const landmark = title === "Hub" ? "navigation" : "heading";
    const name = title === "Hub" ? "Agents" : title;
    await eventually(() => page().getByRole(landmark, { name, exact: true }).waitFor({ timeout: 2_000 }), 45_000);
  }

  const answerArrives = (id, expected) =>
    eventually(async () => {
      const { questions } = JSON.parse((await asker.call("answers", { card: id })).text);
      assert.equal(questions[0].answer, expected);
    });

  before(async () => {
    overseer = await startScriptedAgent((turn) => {
      if (turn.text.includes("This is the record of"))
        return turn.tool("findings", { findings: FINDINGS }).then(() => turn.tool("done", { result: "Two faults." }));
      if (turn.text.includes("# Your brief")) return turn.tool("done", { result: "Nothing was missed." });
      const held = cardIn(turn);
      if (held && turn.text.includes("An alert is held"))
        return turn.tool("judge", { card: held, verdict: "silence", reason: "It has been red all week." });
      if (held) return turn.tool("reply", { card: held, answer: "Use spaces.", reason: "The formatter says so." });
      if (turn.text.endsWith("Take your time"))
        return turn
          .say("Looking at **every** session ")
          .then(() => turn.cancelled)
          .then(() => ({ stopReason: "cancelled" }));
      if (turn.text.endsWith("Thanks")) return turn.say("[routine] Still watching.");
      if (turn.text.endsWith("Splurge")) return { usage: { inputTokens: 3e6, outputTokens: 0, totalTokens: 3e6 } };
      return turn.say(turn.text.includes("hostile") ? HOSTILE : "All **quiet** here.");
    });
    overseer.models = ["small", "large"];
    editor = await startEditor({ path: [programs] });
    window = await editor.openWindow(folder);
    window.page.on("console", (message) => {
      if (/Content Security Policy.*(nonce-|'none')/s.test(message.text())) policyErrors.push(message.text());
    });
    cli = scratchHome({ home: editor.globalStorage });
    await eventually(() => cli.person.call("host.status", {}), 60_000);
    const env = Object.entries(cli.env).map(([name, value]) => ({ name, value }));
    asker = await connectMcp({ command: process.execPath, args: [CLI_PATH, "mcp"], env, cwd: folder });
  });

  after(async () => {
    await asker?.close();
    await cli?.stop();
    await editor?.stop();
    await overseer?.stop();
  });

  it("sends the person's words on Enter, with a new line on Shift+Enter", async () => {
    await open("Inbox");
    await page().getByText("Nothing needs you").waitFor();
    const id = await ask("Which port?");
    await answerBox("Which port?").fill("8080");
    await answerBox("Which port?").press("Shift+Enter");
    await answerBox("Which port?").pressSequentially("or 8081");
    await answerBox("Which port?").press("Enter");
    const notice = page().getByText("is waiting. It gets it when it next calls answers.");
    await notice.waitFor();
    await answerArrives(id, "8080\nor 8081");
    await notice.waitFor({ state: "hidden" });
    await page().getByText("Nothing needs you").waitFor();
    assert.equal(await page().getByText("left the inbox").count(), 0);
  });

  it("sends an option together with the words in the box", async () => {
    const id = await ask("Which store?", { options: ["Redis", "SQLite"], recommendation: "It needs no server" });
    await button(card("Which store?"), "Use recommendation").click();
    await button(card("Which store?"), "SQLite").click();
    await answerArrives(id, "SQLite. It needs no server");
  });

  it("sends every ticked option of a question that takes several", async () => {
    const options = ["Linux", "macOS", "Windows"].map((label) => ({ label }));
    const questions = [{ question: "Which systems?", multiSelect: true, options }];
    const dialog = { hook_event_name: "PermissionRequest", cwd: folder, tool_name: "AskUserQuestion" };
    // Any process that stays alive can stand for the terminal agent.
    const env = { CLAUDE_PID: String(cli.start(["mcp"]).pid) };
    const hook = cli.run(["hook"], { input: JSON.stringify({ ...dialog, tool_input: { questions } }), env });
    for (const name of ["Windows", "macOS", "Linux", "macOS"]) {
      await card("Which systems?").getByRole("checkbox", { name }).click();
    }
    await button(card("Which systems?"), "Send").click();
    const { answers } = JSON.parse((await hook).stdout).hookSpecificOutput.decision.updatedInput;
    assert.deepEqual(answers, { "Which systems?": "Linux, Windows" });
  });

  it("shows a refusal in the card, and keeps the words even when the card goes", async () => {
    const id = await ask("Which name?");
    const tooLong = "n".repeat(20_001);
    await answerBox("Which name?").fill(tooLong);
    await button(card("Which name?"), "Send").click();
    await card("Which name?").getByRole("alert").getByText("at most 20000 characters").waitFor();
    assert.equal(await answerBox("Which name?").inputValue(), tooLong);

    await answerBox("Which name?").fill("Call it Ada");
    await cli.person.call("inbox.dismiss", { card: id });
    const notice = page().getByRole("status").filter({ hasText: "Call it Ada" });
    await button(notice, "Discard").click();
    await notice.waitFor({ state: "detached" });
  });

  it("keeps a half-typed answer through an update, and through a reload behind another tab", async () => {
    const id = await ask("Which licence?");
    await answerBox("Which licence?").pressSequentially("MIT, bec");
    await cli.person.call("inbox.alert", { title: "The build is slow" });
    await card("The build is slow").waitFor();
    await window.page.keyboard.type("ause");
    assert.equal(await answerBox("Which licence?").inputValue(), "MIT, because");

    await open("Board");
    await window.reload();
    await eventually(() => page().getByRole("region", { name: "Ledger" }).waitFor({ timeout: 2_000 }), 60_000);
    await open("Inbox");
    assert.equal(await answerBox("Which licence?").inputValue(), "MIT, because");
    assert.equal(await window.page.locator(".tab", { hasText: "Overseer Inbox" }).count(), 1);
    await button(card("Which licence?"), "Send").click();
    await answerArrives(id, "MIT, because");
    await button(card("The build is slow"), "Dismiss").click();
    await page().getByText("Nothing needs you").waitFor();
  });

  it("shows hostile text in a card as text", async () => {
    const title = "<b>Is this bold?</b>";
    await ask(`${title}\n${HOSTILE}`, { options: ["<i>Yes</i>"] });
    await button(card(title), "<i>Yes</i>").waitFor();
    await staysText(card(title));
  });

  it("says that everything is paused, until the person resumes", async () => {
    await cli.person.call("settings.set", { key: "paused", value: true });
    await button(page(), "Resume").click();
    await page().getByText("Everything is paused").waitFor({ state: "detached" });
    assert.equal((await cli.person.call("agents.list", {})).paused, false);
  });

  it("sets up the overseer, switches it on and chats with it", async () => {
    await cli.person.call("settings.set", { key: "customBackends", value: { scripted: overseer.backend() } });
    // Toasts lie over the chat's Send button.
    await window.runCommand("Notifications: Clear All Notifications");
    await open("Hub");
    await page().getByRole("tab", { name: "Settings" }).click();
    await page().getByLabel("Backend").selectOption("scripted");
    await page().getByLabel("Model").selectOption("large");
    await window.screenshot("hub-settings");
    await page().getByLabel("Job").fill("Mind the shop.");
    await button(page(), "Save").click();
    await page().getByText("Saved.").waitFor();

    for (const name of ["Settings", "Reviews", "Workers", "Memory"])
      await page().getByRole("tab", { name }).press("ArrowLeft");
    await page().getByText("global is not switched on").waitFor();
    await button(page(), "Turn it on").click();
    await window.confirm("Answer for Me");
    await page().getByRole("switch", { checked: true }).waitFor();
    await page().getByRole("textbox", { name: "Message" }).fill("Any news?");
    await button(page(), "Send").click();
    await page().getByRole("log").getByText("All quiet here.").waitFor();
    assert.equal(await page().getByRole("textbox", { name: "Message" }).inputValue(), "");
    await eventually(async () => assert.equal((await cli.person.call("agents.list", {})).items[0].unread, false));

    await button(page(), "Everything it does").click();
    await page().getByRole("log").getByText("Mind the shop.").waitFor();
    const shown = await page().getByRole("log").locator("pre").allTextContents();
    assert.ok(shown.includes(overseer.turns[0].text));
  });

  it("shows hostile text in the chat as text", async () => {
    await button(page(), "Just us").click();
    await page().getByRole("textbox", { name: "Message" }).fill("Say something hostile");
    await button(page(), "Send").click();
    await staysText(page().getByRole("log"));
  });

  it("shows a reply as it is written, with the model and today's usage, and stops it", async () => {
    await page().getByRole("textbox", { name: "Message" }).fill("Take your time");
    await button(page(), "Send").click();
    await page().getByText("Looking at every session").waitFor();
    await page().getByText("today: 2 turns, cost unknown").waitFor();
    await window.screenshot("hub-streaming");
    await button(page(), "Stop").click();
    await page().getByRole("log").getByText("Looking at every session").waitFor();
    await button(page(), "Stop").waitFor({ state: "detached" });
    assert.deepEqual(overseer.chosenModels, ["large"]);
  });

  it("says why it is paused, and carries on when its budget is raised or its breaker is resumed", async () => {
    const send = (text) => cli.person.call("agents.send", { agent: "global", text });
    await button(page(), "Just us").click();
    await send("Thanks");
    await page().getByRole("log").getByText("Still watching.", { exact: true }).waitFor();
    await cli.person.call("agents.set", { agent: "global", turns: 1 });
    await page().getByText("Paused because it has used its daily budget of 1 turn.").waitFor();
    await send("Splurge");
    await page().getByText("Your messages are kept").waitFor();
    await button(page(), "Show 1 routine reply").waitFor();
    assert.equal(await page().getByText("Still watching.").count(), 0);
    await window.runCommand("Notifications: Clear All Notifications");
    await window.runCommand("Overseer: Focus on Agents View");
    await window.screenshot("hub-out-of-budget");

    await button(page(), "Change budgets").click();
    await page().getByLabel("Turns", { exact: true }).fill("lots");
    await button(page(), "Set budgets").click();
    await page().getByText('"lots" is not an amount of turns').waitFor();
    await window.screenshot("hub-budgets");
    await page().getByLabel("Turns", { exact: true }).fill("1k");
    await page().getByLabel("Turns", { exact: true }).press("Enter");
    await page().getByText("it used 3M tokens in an hour").first().waitFor();
    await window.screenshot("hub-breaker");
    await button(page(), "Resume").click();
    await button(page(), "Resume").waitFor({ state: "detached" });
  });

  it("archives and reopens an agent, and opens its notes", async () => {
    await window.runCommand("Overseer: Archive Agent");
    await button(page(), "Reopen").click();
    await page().getByRole("switch", { checked: true }).waitFor();
    await window.runCommand("Overseer: Open Notes");
    await window.page.locator(".tab.active", { hasText: "NOTES.md" }).waitFor();
    await window.page.keyboard.type("Spaces");
    await window.runCommand("File: Save");
    await eventually(async () =>
      assert.equal((await cli.person.call("agents.notes", { agent: "global" })).text, "Spaces"),
    );
  });

  it("shows an agent's memory with each item's source, and retires a wrong one", async () => {
    const write = (input) => cli.person.call("memory.write", { agent: "global", ...input });
    await write({ kind: "lesson", text: HOSTILE });
    await write({ kind: "decision", text: "The shop moves to Postgres.", endsOn: "the move is done" });
    await write({ agent: undefined, project: folder, text: "Never edit a released migration." });
    await open("Hub");
    await page().getByRole("tab", { name: "Memory" }).click();
    await page().getByRole("textbox", { name: "New rule" }).fill("Indent with tabs.");
    await button(page(), "Add rule").click();
    const item = (hasText: string) => page().locator(".memory-item", { hasText });
    await item("Indent with tabs.").getByText("From you").waitFor();
    await button(item("Indent with tabs."), "History").click();
    await page().getByText("You added it").waitFor();
    await window.screenshot("hub-memory");
    await page().getByText("Scribe settings").click();
    await page().getByLabel("The scribe's model").selectOption("small");
    await window.screenshot("hub-scribe");
    await button(page(), "Use this model").click();
    await page().getByRole("checkbox", { name: "Have a scribe read its conversation" }).click();
    await page().getByText("The scribe is off").waitFor();
    const { settings } = await cli.person.call("agents.get", { agent: "global" });
    assert.deepEqual([settings.reflect, settings.reflectModel], [false, "small"]);
    assert.ok((await item("<script>").innerText()).startsWith(HOSTILE));
    await button(item("<script>"), "Retire").click();
    await page().getByText("Retired and merged").waitFor();
    await page()
      .locator(".agent-list > button", { hasText: basename(folder) })
      .click();
    await item("Never edit a released migration.").waitFor();
    await window.screenshot("hub-project-memory");
    await page().locator(".agent-list > button", { hasText: "global" }).click();
    await page().getByRole("tab", { name: "Settings" }).click();
    await page().getByRole("checkbox", { name: "Have scribes turn conversations into memory" }).click();
    await eventually(async () => assert.equal((await cli.person.call("settings.get", {})).settings.reflect, false));
    await page().getByRole("tab", { name: "Chat" }).click();
  });

  it("makes a rule of an answer that is to hold from now on", async () => {
    await cli.person.call("settings.set", { key: "handOff", value: false });
    await open("Inbox");
    await ask("Which colour?", { options: ["Teal", "Red"] });
    await card("Which colour?").getByRole("checkbox", { name: "Answer this way from now on" }).click();
    await window.screenshot("inbox-from-now-on");
    await button(card("Which colour?"), "Teal").click();
    await eventually(async () =>
      assert.match((await cli.run(["ledger"])).stdout, /memory.added .*Which colour.*: Teal/),
    );
    await cli.person.call("settings.set", { key: "handOff", value: true });
  });

  it("shows on the board what the overseer answered, and why", async () => {
    await open("Board");
    await ask("Tabs or spaces?");
    const row = page().getByRole("listitem").filter({ hasText: "global answered" });
    const lines = (await row.innerText()).split("\n").filter(Boolean).slice(-3);
    assert.deepEqual(lines, ["Question: Tabs or spaces?", "Answer: Use spaces.", "Why: The formatter says so."]);
  });

  it("brings back from the board an alert that the overseer silenced", async () => {
    await cli.person.call("settings.set", { key: "customBackends", value: { scripted: overseer.backend() } });
    await cli.person.call("agents.set", { agent: "global", backend: "scripted" });
    await cli.person.call("agents.start", { agent: "global" });
    await open("Board");
    const { stdout, stderr } = await cli.run(["alert", "The nightly lint is red", "--key", "lint"]);
    assert.match(stderr, new RegExp(`screening it. "overseer wanted ${stdout.trim()}"`));
    await eventually(async () => assert.match((await cli.run(["inbox"])).stdout, /silenced alert .* nightly lint/));
    await button(page(), "I wanted this").scrollIntoViewIfNeeded();
    await window.screenshot("board-silenced");
    await button(page(), "I wanted this").click();
    await page().getByRole("status").getByText("The card is in your inbox. The correction is in").waitFor();
    await window.screenshot("board-wanted");
    assert.match((await cli.run(["inbox"])).stdout, /nightly lint is red\n +Why you: You wanted this/);
  });

  it("runs a review round and a copy from the hub, and drops a finding", async () => {
    await cli.run(["config", "busyLoad", "null"]);
    await open("Hub");
    await page().getByRole("tab", { name: "Reviews" }).click();
    await page().getByRole("textbox", { name: "The copy's job" }).fill("What has been missed?");
    await button(page(), "Start a copy").click();
    await page().locator("summary", { hasText: "What has been missed? Done" }).click();
    await button(page(), "Review now").click();
    await page().getByText("Its answers cite no rule").click();
    await page().getByRole("textbox", { name: "Why it is dropped" }).fill("The formatter says so.");
    await button(page().locator("details[open]"), "Drop").click();
    await page().locator("summary", { hasText: "Its answers cite no rule Dropped" }).waitFor();
    await page().getByText("Settings for all reviews").click();
    await window.screenshot("hub-reviews");
    assert.match((await cli.run(["reviews"])).stdout, /Meta +done\n +task-\w+ +open +It silences/);
    assert.match((await cli.run(["copies", "global"])).stdout, /one-off +done +Nothing was missed/);
  });

  it("shows when the overseer wakes up, and changes that", async () => {
    await open("Hub");
    await page().getByRole("tab", { name: "Settings" }).click();
    const section = page().getByRole("region", { name: "Wakes up" });
    await section.getByRole("rowheader", { name: "Heartbeat, every 15 minutes" }).waitFor();
    await button(section, "Add check-in").click();
    await section.getByRole("rowheader", { name: "Heartbeat, every hour" }).waitFor();
    await section.getByLabel("Minutes between heartbeats").fill("5");
    await section.getByLabel("Minutes between heartbeats").press("Tab");
    await section.getByText("this is up to 316 a day").waitFor();
    await section.getByText("Skip a check-in").scrollIntoViewIfNeeded();
    await window.screenshot("hub-wakes-up");
    await button(section, "Remove").click();
    await section.getByText("Up to 292 turns a day").waitFor();
    const { stdout } = await cli.run(["check-ins", "--add", "review", "--every", "1.5h"]);
    assert.match(stdout, /heartbeat +every 5 minutes +next .*review +every 90 minutes +next/s);
    await section.getByRole("rowheader", { name: "Review, every 90 minutes" }).waitFor();
  });

  it("sets the fleet's defaults, and says what would be sent before every project gets an overseer", async () => {
    const fleet = async () => (await cli.person.call("settings.get", {})).settings;
    const section = page().getByRole("region", { name: "All overseers" });
    async function type(label, text) {
      await section.getByRole("textbox", { name: label }).fill(text);
      await section.getByRole("textbox", { name: label }).press("Tab");
    }
    await type("Dollars a day", "plenty");
    await section.getByText('"plenty" is not an amount of dollars').waitFor();
    await type("Dollars a day", "$7,50");
    await type("Review, minutes", "120");
    await page().getByRole("rowheader", { name: "Review, every 2 hours" }).waitFor();
    assert.equal((await fleet()).budget, 7.5);
    for (const [workspace, visibility] of [
      [folder, "private"],
      [null, "public"],
    ]) {
      await type("Workspace", workspace ?? "");
      await section.getByLabel("Visibility").selectOption(visibility);
      await eventually(async () => {
        const now = await fleet();
        assert.deepEqual([now.workspace, now.visibility], [workspace, visibility]);
      });
    }

    const perProject = section.getByRole("checkbox", { name: "Run an overseer for every project" });
    await perProject.click();
    await section.getByText("This goes to Anthropic").waitFor();
    await section.getByRole("combobox").last().scrollIntoViewIfNeeded();
    await window.screenshot("hub-fleet-defaults");
    assert.equal((await fleet()).overseerPerProject, false);
    // With its only project left out, no overseer is made.
    await cli.person.call("settings.set", { key: "leftOutProjects", value: [folder] });
    await button(section, "Switch them on").click();
    await button(section, "Switch them on").waitFor({ state: "detached" });
    assert.equal((await fleet()).overseerPerProject, true);
    await perProject.click();
    await eventually(async () => assert.equal((await fleet()).overseerPerProject, false));
    await cli.person.call("settings.set", { key: "leftOutProjects", value: [] });
    await page().getByRole("tab", { name: "Chat" }).click();
  });

  it("installs a missing adapter with progress, can be cancelled, and then starts the agent", async () => {
    const { command, args } = overseer.backend();
    const adapter = `#!/bin/sh\nexec ${[command, ...args].map((word) => `'${word}'`).join(" ")}\n`;
    writeFileSync(join(programs, "adapter"), adapter, { mode: 0o755 });
    const npm = `#!/bin/sh
      cd '${programs}'; echo $$ >pid; echo "npm http fetch" >&2
      until [ -e go ]; do sleep 0.1; done
      mkdir -p "$3/node_modules/.bin" && cp adapter "$3/node_modules/.bin/claude-agent-acp"`;
    writeFileSync(join(programs, "npm"), npm, { mode: 0o755 });
    await cli.person.call("agents.stop", { agent: "global" });
    await cli.person.call("agents.set", { agent: "global", backend: null, model: null });
    const state = async () => (await cli.person.call("agents.list", {})).items[0].state;
    const progress = window.notifications().filter({ hasText: "Downloading" });
    async function install() {
      await window.runCommand("Overseer: Switch On");
      await button(window.notifications(), "Install and Start").click();
    }

    // The editor hides a fourth toast that comes within 800 ms, so progress is looked for only the first time.
    await install();
    await button(progress, "Cancel").click();
    await eventually(() => assert.throws(() => process.kill(Number(readFileSync(join(programs, "pid"))), 0), /ESRCH/));
    await eventually(() => assert.deepEqual(readdirSync(join(editor.globalStorage, "adapters")), []));
    assert.equal(await state(), "off");
    await install();
    writeFileSync(join(programs, "go"), "");
    await eventually(async () => assert.equal(await state(), "idle"));
  });

  it("creates an overseer for a session, sends its draft with one click, renames it and deletes it", async () => {
    await cli.person.call("agents.set", { agent: "global", backend: "scripted" });
    await window.runCommand("Notifications: Clear All Notifications");
    await asker.call("answers", {});
    await window.runCommand("Overseer: New Overseer…");
    await window.pick("Just the sessions that I choose");
    await window.page.getByText("what is it for?").waitFor();
    await window.enter("Watch the billing pipeline and flag anomalies");
    await window.pick("Test client (MCP)");
    await button(window.page.locator(".quick-input-widget"), "OK").click();
    await window.pick("Every 15 minutes");
    await window.pick("Start watching");
    await window.page.locator(".monaco-dialog-box", { hasText: 'This goes to your backend "scripted"' }).waitFor();
    await window.screenshot("first-switch-on");
    await window.confirm("Suggest Answers");
    await window.pick("SMALL");
    await eventually(
      () => page().getByRole("heading", { name: "Billing pipeline" }).waitFor({ timeout: 2_000 }),
      45_000,
    );
    await page().getByRole("tab", { name: "Settings" }).click();
    await page().locator(".chips .codicon-pinned").waitFor();
    await window.screenshot("hub-new-overseer");

    await open("Inbox");
    const id = await ask("Tabs or spaces?");
    await card("Tabs or spaces?").getByText("Billing pipeline suggests").waitFor();
    await window.screenshot("inbox-suggestion");
    await button(card("Tabs or spaces?"), "Send suggestion").click();
    await answerArrives(id, "Use spaces.");

    await open("Hub");
    await page().getByRole("tab", { name: "Settings" }).click();
    await page().getByLabel("Name", { exact: true }).fill("Tills");
    await button(page(), "Save").click();
    await page().getByRole("heading", { name: "Tills" }).waitFor();
    await button(page(), "Use the auto title").click();
    await button(page(), "Delete Billing pipeline…").scrollIntoViewIfNeeded();
    await window.screenshot("hub-settings-end");
    await button(page(), "Delete Billing pipeline…").click();
    await window.confirm("Delete");
    await page().getByRole("heading", { name: "global" }).waitFor();
    await open("Board");
    await page().getByText("Watched by global").first().waitFor();
  });

  it("creates a standing agent, answers its card of questions in its chat, and completes a skill's name", async () => {
    await cli.person.call("settings.set", { key: "customBackends", value: { scripted: overseer.backend() } });
    await cli.person.call("settings.set", { key: "backend", value: "scripted" });
    overseer.script = async ({ text, tool, say }) => {
      if (!text.includes("Begin your job")) return say("Noted.");
      await tool("wake", { every: "6h", note: "Look for new releases" });
      await tool("send", { status: "Checking 14 packages", text: "This is my map.", files: ["INDEX.md"] });
      const range = { question: "Major versions too?", options: ["Yes", "No"], single: true, recommendation: "No" };
      await tool("ask", { questions: [range, { question: "Which day?" }] });
    };
    await cli.person.call("agents.stop", { agent: "global" });
    await window.runCommand("Overseer: New Agent…");
    await window.page.locator(".quick-input-title", { hasText: "what is its job?" }).waitFor();
    await window.enter("Keep the dependencies current");
    await window.page.locator(".quick-input-title", { hasText: "its name" }).waitFor();
    await window.enter("Deps");
    await window.pick("Its own folder");
    await window.pick("Ask me first");
    await window.pick("Model");
    await window.pick("LARGE");
    await window.pick("Dollars a day");
    await window.page.locator(".quick-input-title", { hasText: "how many dollars" }).waitFor();
    await window.enter("$12,50");
    await window.page.locator(".quick-input-list", { hasText: "$12.50" }).waitFor();
    await window.screenshot("new-agent-start");
    await window.pick("Start it");
    const offer = window.notifications().filter({ hasText: "It stops when your last window closes" });
    await offer.waitFor();
    await window.screenshot("hub-agent-unattended");
    for (const name of ["systemctl", "launchctl"]) writeFileSync(join(programs, name), "#!/bin/sh\n", { mode: 0o755 });
    await button(offer, "Run in the Background").click();
    await window.notifications().filter({ hasText: "keep running when no window is open" }).waitFor();
    assert.equal((await cli.person.call("agents.unattended", { agent: "Deps" })).needsDaemon, false);
    const { model, budget } = (await cli.person.call("agents.get", { agent: "Deps" })).inForce;
    assert.deepEqual([model, budget], ["large", 12.5]);
    const questions = card("Major versions too? (and 1 more)");
    await eventually(() => questions.waitFor({ timeout: 2_000 }), 45_000);
    await window.runCommand("Notifications: Clear All Notifications");
    await button(questions, "Use recommendation").click();
    await window.screenshot("hub-agent-questions");
    await button(questions, "Send answers").click();
    await eventually(() =>
      assert.match(overseer.turns.at(-1).text, /too\?": No\n2\. "Which day\?": \(not answered\)$/),
    );

    await overseer.turns.at(-1).tool("ask", { question: "Which checks?", options: ["Lint", "Types", "Tests"] });
    await button(card("Which checks?"), "Choose several").click();
    for (const name of ["Lint", "Tests"]) await card("Which checks?").getByRole("checkbox", { name }).click();
    await window.screenshot("hub-agent-several");
    await answerBox("Which checks?").press("Enter");
    await eventually(() => assert.match(overseer.turns.at(-1).text, /"Which checks\?":\nLint, Tests$/));

    await window.runCommand("Overseer: Install the Supervising Skill…");
    await window.pick("codex");
    await button(window.page.locator(".quick-input-widget"), "OK").click();
    await eventually(() =>
      assert.deepEqual(readdirSync(join(editor.home, ".codex", "skills", "supervise")), ["SKILL.md"]),
    );
    await window.runCommand("Notifications: Clear All Notifications");

    const box = page().getByRole("textbox", { name: "Message" });
    await box.fill("/");
    await page()
      .getByRole("option", { name: /^\/supervise/ })
      .waitFor();
    await window.screenshot("hub-agent-skills");
    await box.press("ArrowDown");
    await box.press("Tab");
    assert.equal(await box.inputValue(), "/supervise ");
    writeFileSync(join(programs, "plan.txt"), "A plan");
    await button(page(), "Attach").click();
    const dialog = window.page.locator(".quick-input-title", { hasText: "Attach files" });
    await dialog.waitFor();
    // While it lists a folder, the dialog overwrites what is typed and ignores Enter.
    await eventually(async () => {
      if (await dialog.isVisible()) await window.enter(join(programs, "plan.txt"));
      await dialog.waitFor({ state: "hidden", timeout: 3_000 });
    }, 30_000);
    await button(page(), "plan.txt").waitFor();
    await button(page(), "Send").click();
    await eventually(() => assert.match(overseer.turns.at(-1).text, /# Supervising[\s\S]*attached:\n.*plan\.txt$/));

    await page().getByRole("tab", { name: "Settings" }).click();
    await window.screenshot("hub-agent-settings");
    await button(page(), "Open AGENT.md").scrollIntoViewIfNeeded();
    await window.screenshot("hub-agent-plans");
    await button(page().getByRole("row", { name: /Look for new releases/ }), "Cancel").click();
    await page().getByText("It has set no wake of its own.").waitFor();
    await button(page(), "Open AGENT.md").click();
    await window.page.locator(".tab.active", { hasText: "AGENT.md" }).waitFor();
  });

  it("protects paths, and adds, signs in to, disconnects and removes an MCP server", async () => {
    const hosted = await startHostedServer({ needsToken: true });
    try {
      const { id } = await cli.person.call("agents.create", { name: "tooling" });
      await cli.person.call("servers.add", {
        agent: id,
        name: "database",
        command: "no-such-program",
        args: ["--read-only"],
      });
      await open("Hub");
      await page().getByRole("navigation", { name: "Agents" }).getByText("tooling").click();
      await page().getByRole("tab", { name: "Settings" }).click();
      await button(card("database"), "Recheck").click();
      await card("database").getByText('"no-such-program" was not found').waitFor();
      await page().getByRole("textbox", { name: "Protected paths" }).fill(`${folder}\n`);
      await button(page(), "Set paths").click();
      await eventually(async () =>
        assert.deepEqual((await cli.person.call("agents.get", { agent: id })).inForce.protect, [folder]),
      );

      await button(page(), "Add server…").click();
      for (const [prompt, typed] of [
        ["Its URL", `${hosted.url}/mcp`],
        ["Its name", "tracker"],
        ["A header", ""],
      ]) {
        await window.page.locator(".quick-input-message", { hasText: prompt }).waitFor();
        await window.enter(typed);
      }
      await window.pick("Only tooling");
      await button(card("tracker"), "Recheck").click();
      const browserTab = window.page.context().waitForEvent("page");
      await button(card("tracker"), "Sign in…").click();
      // code-server turns a loopback address into its proxy's, so the test signs in by itself and pastes the outcome.
      await (await browserTab).close();
      const { page: signInPage } = await cli.person.call("servers.signIn", { agent: id, name: "tracker" });
      const signedIn = await fetch(signInPage, { redirect: "manual" });
      await window.page.locator(".quick-input-message", { hasText: "Paste that page's address" }).waitFor();
      await window.enter(signedIn.headers.get("location"));
      await card("tracker").getByText("3 tools").click();
      await card("tracker").getByText("Says it louder.").waitFor();
      await button(page(), "Add server…").scrollIntoViewIfNeeded();
      await window.screenshot("hub-mcp-servers");

      await button(card("tracker"), "Disconnect").click();
      await button(card("tracker"), "Connect").waitFor();
      await button(card("tracker"), "Remove…").click();
      await window.confirm("Remove");
      await card("tracker").waitFor({ state: "detached" });
    } finally {
      await hosted.stop();
    }
  });

  it("shows an agent's workers, follows one up and stops it", async () => {
    const { root } = gitRepository({ "src/sum.js": "exports.sum = (a, b) => a - b;\n" });
    const contract = { job: "Mend the sum.", allowedFiles: ["src/*"], verify: "grep -F + src/sum.js" };
    overseer.script = async ({ text, tool, process: { cwd } }) => {
      if (text.endsWith("Split it")) return tool("spawn", contract);
      if (!cwd.includes("worktrees")) return undefined;
      if (text.endsWith("Add a comment")) return tool("update", { text: "Choosing the words" }).then(hang);
      writeFileSync(join(cwd, "src/sum.js"), "exports.sum = (a, b) => a + b;\n");
      return tool("done", { result: "It **adds** now." });
    };
    await cli.person.call("settings.set", { key: "customBackends", value: { scripted: overseer.backend() } });
    const settings = { backend: "scripted", workspace: root, permissions: "worktree", start: true } as const;
    await cli.person.call("agents.create", { name: "maths", ...settings });
    await cli.person.call("agents.send", { agent: "maths", text: "Split it" });
    await open("Hub");
    await page().getByRole("navigation", { name: "Agents" }).getByText("maths").click();
    await page().getByRole("tab", { name: "Workers" }).click();
    const worker = card("maths/mend-the-sum");
    await worker.getByText("Verified: grep -F + src/sum.js passed").waitFor();
    await window.screenshot("hub-workers");

    await button(worker, "Follow up…").click();
    await window.page.locator(".quick-input-title", { hasText: "Tell maths/mend-the-sum" }).waitFor();
    await window.enter("Add a comment");
    await worker.getByText("Choosing the words").waitFor();
    await window.openContainer("Overseer");
    await window.page.getByRole("treeitem", { name: /^maths\/mend-the-sum, working, .*Choosing the words/ }).waitFor();
    await window.screenshot("hub-workers-running");
    await button(worker, "Stop").click();
    await worker.getByText("The person stopped it.").waitFor();
  });

  it("takes a goal, shows the crew's plan and dashboard, opens its diff, and merges it", async () => {
    const { git } = gitRepository({ "a.txt": "none\n", "suite.sh": "grep -q teal a.txt\n" }, folder);
    await cli.person.call("settings.set", { key: "customBackends", value: { scripted: overseer.backend() } });
    await cli.person.call("settings.set", { key: "backend", value: "scripted" });
    overseer.script = async (turn) => {
      const briefing = JSON.stringify(overseer.opened.find(({ sessionId }) => sessionId === turn.sessionId));
      const name = /Write (\w)\.txt/.exec(briefing)?.[1];
      if (name) return finish(turn, { [`${name}.txt`]: name === "a" ? "teal\n" : "rust\n" });
      if (briefing.includes("Review one change")) return pass(turn);
      if (!briefing.includes("You lead")) return turn.say("Noted.");
      await turn.tool("crew_task", { title: "Tell the designer", due: "2h" });
      return void (await turn.tool("plan", PLAN));
    };
    await window.runCommand("Overseer: New Crew…");
    await window.page.locator(".quick-input-title", { hasText: "what is the goal?" }).waitFor();
    await window.enter(GOAL);
    await window.page.locator(".quick-input-title", { hasText: "unasked" }).waitFor();
    await window.page.keyboard.press("Enter");
    await eventually(() => button(page(), "Open the card").click({ timeout: 2_000 }), 45_000);
    const plan = card(`Approve the plan for "${GOAL}"?`);
    await eventually(() => plan.waitFor({ timeout: 2_000 }), 45_000);
    await window.screenshot("crew-1-plan");
    await plan.getByRole("button", { name: "Approve" }).click();
    const merge = card(`Merge "${GOAL}" into main?`);
    await merge.waitFor({ timeout: 60_000 });
    await window.screenshot("crew-2-report");
    await button(merge, "Review changes").click();
    for (const text of ["none", "teal", "rust"])
      await window.page.locator(".multiDiffEditor .view-line", { hasText: text }).first().waitFor();
    await window.screenshot("crew-3-diff");
    await open("Hub");
    await page().getByRole("heading", { name: "Verified, and ready to merge" }).waitFor();
    await window.screenshot("crew-4-dashboard");
    await button(page(), "Merge into main").click();
    await page().getByRole("heading", { name: "Merged", exact: true }).waitFor();
    assert.deepEqual([readFileSync(join(folder, "b.txt"), "utf8"), git("status", "--porcelain")], ["rust\n", ""]);
  });

  it("warns in the hub and the inbox of two agents that edit one file", async () => {
    const { root, write } = gitRepository({ "cart.js": "one\n" });
    write({ "cart.js": "two\n" });
    for (const { pid } of [idleProcess(), idleProcess()])
      for (const event of [
        { type: "started" },
        { type: "tool-finished", thread: "", call: "edit", edited: ["cart.js"] as string[] },
      ] as const) {
        const report = { cli: "claude", pid, folder: root, at: Date.now(), event } as const;
        await new HostClient(cli.home, "agent").call("terminals.report", report);
      }
    await open("Hub");
    await page().getByText("both have uncommitted edits to cart.js").waitFor();
    await window.screenshot("hub-collision");
    assert.match((await cli.run(["collisions"])).stdout, /claude and claude 2 both have uncommitted edits/);
    assert.match((await cli.run(["inbox"])).stdout, /claude and claude 2 are changing the same files/);
  });

  it("never breaks its own content security policy", () => {
    assert.deepEqual(policyErrors, []);
  });
});

async function staysText(area) {
  await area.getByText("<script>document.title = 'ran'</script>").waitFor();
  await area.getByText("[run](command:workbench.action.closeAllEditors)").waitFor();
  await area.locator("strong", { hasText: /^bold$/ }).waitFor();
  assert.equal(await area.locator('script, img, b, i, a:not([href^="https://"])').count(), 0);
}
