import assert from "node:assert/strict";
import { join } from "node:path";
import { HostClient } from "../../src/overseer/api/client";
import { launcherPath } from "../../src/overseer/install/launcher";
import { prepareClaude } from "../rig/claude";
import { type Editor, startEditor } from "../rig/editor";
import type { EditorWindow } from "../rig/editor-window";
import { type ScriptedModel, startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { connectMcp } from "../support/mcp-client";
import { badgeShows, cardInPanel, committedWorkspace, PATIENCE_MS, rowShows } from "./scene-support";

describe("two real windows on one home", function () {
  this.bail(true);
  let folders: string[];
  let model: ScriptedModel;
  let editor: Editor;
  let host: HostClient;
  let first: EditorWindow;
  let second: EditorWindow;
  let mcp: Awaited<ReturnType<typeof connectMcp>>;

  const status = () => host.call("host.status", {});
  const windowsJoined = (count: number) =>
    eventually(async () => assert.equal((await status()).windows, count), PATIENCE_MS);
  const toasts = (window: EditorWindow, text: string) => window.notifications().filter({ hasText: text });

  /** The agent in the second window asks, and the person answers in `window`. */
  async function askAndAnswerIn(window: EditorWindow, topic: string) {
    await second.focus();
    await second.terminal.submit(`ask about ${topic}`);
    await second.openFile(join(folders[1], "notes.txt"));
    await window.focus();
    const card = await cardInPanel(window, `Which ${topic}?`);
    await card.getByRole("textbox", { name: "Your answer" }).fill(`the blue ${topic}`);
    await card.getByRole("textbox", { name: "Your answer" }).press("Enter");
    await second.terminal.waitForText(`Using the blue ${topic}.`);
  }

  async function reopenFirstWindow() {
    const window = await editor.openWindow(folders[0]);
    await windowsJoined(2);
    return window;
  }

  before(async () => {
    folders = await Promise.all(
      ["one", "two"].map(async (name) => (await committedWorkspace(name, { "notes.txt": name })).folder),
    );
    model = await startScriptedModel(({ lastUserText }) => {
      const [, answer] = /Answer to card-\w+: (.*)/.exec(lastUserText) ?? [];
      return answer ? `Using ${answer}.` : `Which ${/ask about (\w+)/.exec(lastUserText)?.[1]}?`;
    });
    editor = await startEditor(await prepareClaude({ modelUrl: model.url, folders }));
    host = new HostClient(editor.globalStorage, "person", { noHostMs: PATIENCE_MS });
    first = await editor.openWindow(folders[0]);
    await windowsJoined(1);
    second = await editor.openWindow(folders[1]);
    await windowsJoined(2);
    for (const window of [first, second]) await window.openContainer("Overseer");
  });

  afterEach(async function () {
    if (this.currentTest?.state !== "failed") return;
    for (const [index, page] of editor.context.pages().entries())
      await page.screenshot({ path: `out/screenshots/windows-failed-${index}.png` });
  });

  after(async () => {
    await mcp?.close();
    await editor?.stop();
    await model?.stop();
  });

  it("show one inbox, and announce each card once, in the focused window", async () => {
    const early = await host.call("inbox.alert", { title: "Early [link](command:workbench.action.closeWindow)" });
    await toasts(second, "Early").waitFor();
    assert.equal(await toasts(second, "Early").locator(".notification-list-item-message a").count(), 0);
    await second.blur();
    // A round trip through that window's extension host, after which it knows that it has lost the focus.
    await second.runCommand("Overseer: Open Board");
    await second.webview().getByText("Early").first().waitFor();
    const late = await host.call("inbox.alert", { title: "Late" });
    for (const window of [first, second]) await badgeShows(window, 2);
    await first.focus();
    await toasts(first, "Late").waitFor();
    assert.deepEqual([await toasts(first, "Early").count(), await toasts(second, "Late").count()], [0, 0]);
    for (const { id } of [early, late]) await host.call("inbox.dismiss", { card: id });
    for (const window of [first, second]) await badgeShows(window, 0);
  });

  it("say that a remote window has its own home", async () => {
    await first.view("Agents").getByText("its own home").waitFor();
  });

  it("take an answer given in one window to the terminal in the other", async () => {
    await first.terminal.open();
    await second.focus();
    await second.runCommand("Overseer: New Agent Terminal…");
    await second.pick("Claude Code");
    await second.terminal.waitForText("manual mode on");
    await rowShows(first, "Sessions", /^claude, idle, two/);
    await askAndAnswerIn(first, "door");
    assert.doesNotMatch(await first.terminal.text(), /blue/);
    await first.screenshot("windows-first");
  });

  it("carry on in the other when the host's window closes, terminal agents and MCP clients too", async () => {
    mcp = await connectMcp({ command: launcherPath(editor.globalStorage), args: ["mcp"] });
    const { card } = JSON.parse((await mcp.call("ask", { question: "Before the change?" })).text);
    const before = await status();
    await first.close();
    await eventually(async () => assert.notEqual((await status()).pid, before.pid), PATIENCE_MS);
    await windowsJoined(1);
    assert.equal((await status()).url, before.url);
    await badgeShows(second, 1);
    await host.call("inbox.answer", { card, answer: "After it" });
    assert.match((await mcp.call("answers")).text, /After it/);
    await askAndAnswerIn(second, "wall");
  });

  it("carry on when the host's window is killed", async () => {
    first = await reopenFirstWindow();
    const { pid } = await status();
    const { id } = await host.call("inbox.alert", { title: "Acknowledged" });
    process.kill(pid, "SIGKILL");
    await eventually(async () => assert.notEqual((await status()).pid, pid), PATIENCE_MS);
    await badgeShows(first, 1);
    assert.equal((await mcp.call("answers")).isError, false);
    await host.call("inbox.dismiss", { card: id });
    // The editor restarts the extension host that was killed, and its terminal is the same session.
    await windowsJoined(2);
    await askAndAnswerIn(first, "roof");
    assert.equal(
      (await host.call("sessions.list", {})).items.filter((session) => session.origin === "terminal").length,
      1,
    );
  });

  it("say that a frozen host is not responding, never join it, and end it when asked", async () => {
    const { pid } = await status();
    await second.focus();
    process.kill(pid, "SIGSTOP");
    const toast = toasts(second, `The host (process ${pid}) is not responding`);
    await toast.waitFor({ timeout: PATIENCE_MS });
    assert.match(await second.statusBarItem("inbox").innerText(), /not responding/);
    await assert.rejects(
      host.call("host.status", {}, { proofLimitMs: 500 }),
      new RegExp(`process ${pid}\\) is not responding`),
    );
    await second.screenshot("windows-frozen");

    await toast.getByRole("button", { name: "End It" }).click();
    await second.page.getByRole("dialog").getByRole("button", { name: "End Process" }).click();
    await badgeShows(second, 0);
    await eventually(async () => assert.notEqual((await status()).pid, pid), PATIENCE_MS);
  });
});
