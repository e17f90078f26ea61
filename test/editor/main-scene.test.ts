import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { HostClient } from "../../src/overseer/api/client";
import { prepareClaude, startClaudeInTerminal } from "../rig/claude";
import { type Editor, startEditor } from "../rig/editor";
import type { EditorWindow } from "../rig/editor-window";
import { type ModelRequest, type ScriptedModel, startScriptedModel } from "../rig/scripted-model";
import { deadPort } from "../support/dead-port";
import { eventually } from "../support/eventually";
import { gate } from "../support/gate";
import { scratchFolder } from "../support/scratch";
import { badgeShows, cardInPanel, committedWorkspace, PATIENCE_MS, rowShows } from "./scene-support";
import { screenScenes } from "./screen-scenes";

const ROUTINE = "Which test runner should I use?";
const REPLY = "Use the one in package.json.";
const WHY = "The project already has a test runner.";
const MATTER_OF_TASTE = "Should the cart page be dark or light?";
const PERSONS_WORDS = "Light, with a teal accent";

const TASKS = {
  version: "2.0.0",
  tasks: [
    {
      label: "build",
      type: "shell",
      command: "printf '\\033[31mcart.js:%s: boom\\033[0m\\n' 12; exit 3",
      problemMatcher: [],
    },
  ],
};

const isOverseer = (request: ModelRequest) => request.system.includes("You are global, an overseer.");

describe("the main scene, with the real Claude Code and only the model scripted", function () {
  this.bail(true);
  let workspace: Awaited<ReturnType<typeof committedWorkspace>>;
  let model: ScriptedModel;
  let editor: Editor;
  let window: EditorWindow;
  let host: HostClient;
  let turn = gate();
  const marker = join(scratchFolder("outside"), "made-with-permission");

  function overseer({ lastUserText, lastToolResult }: ModelRequest) {
    const card = /card-\w{8}/.exec(lastUserText)?.[0];
    if (lastToolResult || !card)
      return lastUserText.includes("What did you answer") ? "One question, about the test runner." : "Settled.";
    return lastUserText.includes(ROUTINE)
      ? { tool: "mcp__overseer__reply", input: { card, answer: REPLY, reason: WHY } }
      : {
          tool: "mcp__overseer__escalate",
          input: { card, reason: "It is a matter of taste.", recommendation: "Light" },
        };
  }

  async function terminalAgent({ lastUserText, lastToolResult }: ModelRequest) {
    if (lastToolResult) return "The marker is made.";
    if (lastUserText.includes(REPLY)) return "Carrying on with the tests.";
    if (lastUserText.includes(PERSONS_WORDS)) return "Teal it is.";
    await turn.opened;
    if (lastUserText.includes("add tests")) return `I have read the cart.\n\n${ROUTINE}`;
    if (lastUserText.includes("style the page")) return MATTER_OF_TASTE;
    if (lastUserText.includes("make the marker")) return { tool: "Bash", input: { command: `touch ${marker}` } };
    return "I tidied the cart.";
  }

  /** The turn goes on only once the person has turned to a file. */
  async function giveWorkAndTurnAway(prompt: string, draft = "") {
    turn = gate();
    await window.terminal.submit(prompt);
    await rowShows(window, "Sessions", /^claude, working/);
    await window.terminal.type(draft);
    await window.runCommand("View: Close All Editors");
    await window.openFile(join(workspace.folder, "cart.js"));
    turn.open();
  }

  const overseerRequests = () => model.requests.filter(isOverseer);
  const ledger = async () => (await host.call("ledger.list", {})).items.reverse();

  before(async () => {
    workspace = await committedWorkspace("shop", {
      "cart.js": "export const total = 0;\n",
      ".vscode/tasks.json": JSON.stringify(TASKS),
    });
    model = await startScriptedModel((request) => (isOverseer(request) ? overseer(request) : terminalAgent(request)));
    editor = await startEditor({
      ...(await prepareClaude({ modelUrl: model.url, folders: [workspace.folder] })),
      settings: { "http.proxy": `http://127.0.0.1:${await deadPort()}`, "http.proxySupport": "override" },
    });
    host = new HostClient(editor.globalStorage, "person", { noHostMs: PATIENCE_MS });
    window = await editor.openWindow(workspace.folder);
    await badgeShows(window, 0);
    await window.openContainer("Overseer");
  });

  afterEach(async function () {
    if (this.currentTest?.state === "failed") await window.screenshot("scene-failed");
  });

  after(async () => {
    await editor?.stop();
    await model?.stop();
  });

  it("starts the overseer's session when it is switched on in the sidebar, at no cost", async () => {
    await rowShows(window, "Agents", /^global, never started/);
    await window.screenshot("scene-0-first-run");
    const row = window.treeRows("Agents").first();
    await row.hover();
    await row.getByRole("button", { name: "Switch On" }).click();
    await window.page.locator(".monaco-dialog-box", { hasText: "This goes to" }).waitFor();
    await window.confirm("Answer for Me");
    await window.page
      .locator(".quick-input-list .monaco-list-row")
      .first()
      .getByText("cheapest")
      .waitFor({ timeout: PATIENCE_MS });
    await window.pick("Default");
    await rowShows(window, "Agents", /^global, idle/);
    assert.equal(model.requests.length, 0);
  });

  it("lists a terminal agent, and only marks it unread when a turn simply finishes", async () => {
    await startClaudeInTerminal(window);
    await rowShows(window, "Sessions", /^claude, idle, shop/);
    await giveWorkAndTurnAway("tidy the cart");
    await rowShows(window, "Sessions", /^claude, idle, unread, shop, tidy the cart/);
    assert.equal((await host.call("sessions.list", {})).items[0].knownBy, "hook");
    assert.deepEqual(
      (await ledger()).map((row) => row.action),
      ["agent.started"],
    );
    assert.equal(overseerRequests().length, 0);
    await badgeShows(window, 0);
  });

  it("lets the overseer answer a question, keeps the inbox empty, and shows why on the board", async () => {
    // Every text that the badge takes on, however briefly.
    await window.statusBarItem("inbox").evaluate((item) => {
      globalThis.badges = [];
      new MutationObserver(() => globalThis.badges.push(item.textContent.trim())).observe(item, {
        subtree: true,
        childList: true,
        characterData: true,
      });
    });
    await giveWorkAndTurnAway("add tests");
    await window.terminal.waitForText("Carrying on with the tests.");

    const [handOff] = overseerRequests();
    assert.deepEqual(
      handOff.tools.sort(),
      [
        "answers",
        "ask",
        "audit",
        "board",
        "brief",
        "cancel",
        "collisions",
        "copy",
        "escalate",
        "finding",
        "helpers",
        "judge",
        "note",
        "pace",
        "propose_crew",
        "recall",
        "remember",
        "reply",
        "review",
        "round",
        "send",
        "skill",
        "spawn",
        "tell",
      ].map((name) => `mcp__overseer__${name}`),
    );
    const woken = model.requests.find((request) => !isOverseer(request) && request.lastUserText.includes(REPLY));
    assert.match(woken.lastUserText, /not from the person, and it grants no permission/);
    assert.deepEqual(await window.page.evaluate(() => globalThis.badges.filter(Boolean)), []);
    assert.equal(await window.notifications().filter({ hasText: ROUTINE }).count(), 0);

    await window.runCommand("Overseer: Open Board");
    for (const text of [ROUTINE, REPLY, WHY]) await window.webview().getByText(text).first().waitFor();
    await window.screenshot("scene-3-board");
  });

  it("badges an escalated question, and types the person's answer without touching their draft", async () => {
    await giveWorkAndTurnAway("style the page", "half a thought");
    await badgeShows(window, 1);
    await rowShows(window, "Sessions", /^claude, asking/);
    await window.notifications().filter({ hasText: MATTER_OF_TASTE }).waitFor();
    const card = await cardInPanel(window, MATTER_OF_TASTE);
    await card.getByText("It is a matter of taste.").waitFor();
    await card.getByRole("textbox", { name: "Your answer" }).fill(PERSONS_WORDS);
    await window.screenshot("scene-4-inbox");
    await card.getByRole("button", { name: "Send" }).click();

    await window.terminal.waitForText("Teal it is.");
    const answered = model.requests.findLast((request) => request.lastUserText.includes(PERSONS_WORDS));
    assert.match(answered.lastUserText, new RegExp(`Answer to card-\\w+: ${PERSONS_WORDS}\\s*$`));
    assert.doesNotMatch(answered.lastUserText, /NOT USER INPUT|half a thought/);
    await window.terminal.waitForText(/❯ half a thought$/m);
    await window.terminal.press("Control+U");
    await badgeShows(window, 0);
  });

  it("takes a permission straight to the person, and never to the overseer", async () => {
    await rowShows(window, "Agents", /^global, idle/);
    const overseerCalls = overseerRequests().length;
    await giveWorkAndTurnAway("make the marker");
    await badgeShows(window, 1);
    await rowShows(window, "Sessions", /^claude, needs permission/);
    await window.terminal.waitForText("Do you want to proceed?");
    const card = await cardInPanel(window, /^Allow Bash: touch/);
    await window.screenshot("scene-5-permission");
    assert.equal(existsSync(marker), false);

    await card.getByRole("button", { name: "Allow" }).click();
    await window.terminal.waitForText("The marker is made.");
    assert.equal(existsSync(marker), true);
    assert.equal(overseerRequests().length, overseerCalls);
    const steps = (await ledger()).filter((row) => row.summary.startsWith("Allow Bash"));
    assert.deepEqual(
      steps.map((row) => `${row.actor} ${row.action}`),
      ["claude card.raised", "person card.answered"],
    );
  });

  it("makes a failed task a session, with one card that has its exit code and last output", async () => {
    await window.runCommand("Tasks: Run Task");
    await window.pick("build");
    await badgeShows(window, 1);
    await rowShows(window, "Sessions", /^build, failed, shop, Exit code 3/);
    const card = await cardInPanel(window, 'Task "build" failed with exit code 3');
    await card.getByText("cart.js:12: boom").waitFor();
    assert.deepEqual(
      (await host.call("inbox.list", {})).items.map((each) => each.body.replace(/[\d.]+ s$/, "N s")),
      ["cart.js:12: boom\n\nRan for N s"],
    );
    await window.screenshot("scene-6-task");
  });

  it("has everything after a reload, with the overseer back in the same conversation", async () => {
    const before = { ledger: await ledger(), status: await host.call("host.status", {}) };
    const [, claude] = (await host.call("sessions.list", {})).items;
    await window.reload();
    await badgeShows(window, 1);
    await rowShows(window, "Agents", /^global, idle/);
    await rowShows(window, "Sessions", /^claude, idle/);
    await rowShows(window, "Sessions", /^build, failed/);
    await window
      .webview()
      .getByRole("article", { name: /^Task "build" failed/ })
      .waitFor();
    assert.notEqual((await host.call("host.status", {})).pid, before.status.pid);
    assert.deepEqual(await ledger(), before.ledger);

    await window.runCommand("Overseer: Open Hub");
    await window.webview().getByRole("textbox", { name: "Message" }).fill("What did you answer today?");
    await window.webview().getByRole("textbox", { name: "Message" }).press("Enter");
    await window.webview().getByText("One question, about the test runner.").waitFor({ timeout: PATIENCE_MS });
    assert.ok(
      overseerRequests()
        .at(-1)
        .messages.some((message) => message.text.includes(ROUTINE)),
    );
    await window.screenshot("scene-7-hub");

    // The terminal that outlived the reload is the same session, and a reply still reaches it.
    // The editor takes its terminals back some seconds after the rest.
    await window.terminal.waitForText("The marker is made.");
    await eventually(async () => {
      await window.treeRows("Sessions").filter({ hasText: "claude" }).click();
      await window.page.locator(".terminal-wrapper.active .xterm.focus").waitFor({ timeout: 5000 });
    }, PATIENCE_MS);
    await giveWorkAndTurnAway("add tests again");
    const replies = () =>
      model.requests.filter((request) => !isOverseer(request) && request.lastUserText.includes(REPLY));
    await eventually(() => assert.equal(replies().length, 2), PATIENCE_MS);
    await rowShows(window, "Sessions", /^claude, idle/);
    await giveWorkAndTurnAway("style the page again");
    await (await cardInPanel(window, MATTER_OF_TASTE)).getByRole("textbox", { name: "Your answer" }).fill("Dark now");
    await window.webview().getByRole("button", { name: "Send" }).click();
    await eventually(
      () =>
        assert.match(
          model.requests.findLast((request) => !isOverseer(request)).lastUserText,
          /Answer to card-\w+: Dark now/,
        ),
      PATIENCE_MS,
    );
    const terminals = (await host.call("sessions.list", {})).items.filter((session) => session.origin === "terminal");
    assert.deepEqual(
      terminals.map((session) => session.id),
      [claude.id],
    );
  });

  screenScenes(() => ({ window, model }));

  it("leaves nothing of ours in the workspace", async () => {
    assert.equal(await workspace.git.raw(["status", "--ignored", "--porcelain"]), "");
  });
});
