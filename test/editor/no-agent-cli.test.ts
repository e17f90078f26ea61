import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { launcherPath } from "../../src/overseer/install/launcher";
import { type Editor, startEditor } from "../rig/editor";
import type { EditorWindow } from "../rig/editor-window";
import { scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { connectMcp } from "../support/mcp-client";
import { startScriptedAgent } from "../support/scripted-agent";
import { draggingScene, firstUseScenes } from "./native-scenes";
import { badgeShows, cardInPanel, committedWorkspace, PATIENCE_MS, rowShows } from "./scene-support";

// The pauses keep the key press clear of the start and the end, when the editor reveals terminals by itself.
const SLOW_FAILURE = "sleep 2; echo ready-$((1+1)); read; sleep 2; exit 3";
const TASKS = {
  version: "2.0.0",
  tasks: [{ label: "slow", type: "shell", command: SLOW_FAILURE, problemMatcher: [] }],
};

describe("a window with no agent CLI, which joins a daemon", function () {
  this.bail(true);
  const overseer = scratchHome();
  let editor: Editor;
  let window: EditorWindow;
  let agent: Awaited<ReturnType<typeof startScriptedAgent>>;
  let builder: Awaited<ReturnType<typeof connectMcp>>;

  const scene = () => ({ window, person: overseer.person, mcp: builder });
  const status = () => overseer.person.call("host.status", {}, { noHostMs: PATIENCE_MS });
  const geminiSettings = () => join(editor.home, ".gemini", "settings.json");
  const toast = (text: string) => window.notifications().filter({ hasText: text });

  before(async () => {
    agent = await startScriptedAgent();
    await overseer.startDaemon();
    editor = await startEditor({ env: { OVERSEER_HOME: overseer.home } });
    const { folder } = await committedWorkspace("plain", { ".vscode/tasks.json": JSON.stringify(TASKS) });
    window = await editor.openWindow(folder);
    await eventually(async () => assert.equal((await status()).windows, 1), PATIENCE_MS);
    await window.openContainer("Overseer");
    builder = await connectMcp({ command: launcherPath(overseer.home), args: ["mcp"] }, "Builder");
  });

  afterEach(async function () {
    if (this.currentTest?.state === "failed") await window.screenshot("no-cli-failed");
  });

  after(async () => {
    await builder?.close();
    await editor?.stop();
    await overseer.stop();
    await agent?.stop();
  });

  firstUseScenes(scene);

  it("says exactly what to install when the overseer is switched on", async () => {
    assert.equal((await status()).kind, "daemon");
    await window.runCommand("Overseer: Switch On");
    await toast("npm install -g @agentclientprotocol/claude-agent-acp@0.101.0")
      .getByRole("button", { name: "Run in Terminal" })
      .waitFor();
    await window.screenshot("no-cli");
    await rowShows(window, "Agents", /^global, never started/);
  });

  it("tracks a session, and takes its question straight to the inbox and its answer to the board", async () => {
    const mcp = await connectMcp({ command: launcherPath(overseer.home), args: ["mcp"] }, "Helper");
    await mcp.call("ask", { question: "Tabs or spaces?", options: ["Tabs", "Spaces"] }).finally(mcp.close);
    await badgeShows(window, 1);
    await rowShows(window, "Sessions", /^Helper \(MCP\), asking/);
    const card = await cardInPanel(window, "Tabs or spaces?");
    await card.getByText("The overseer is off.").waitFor();
    await card.getByRole("button", { name: "Spaces" }).click();
    await badgeShows(window, 0);
    await rowShows(window, "Sessions", /^Helper \(MCP\), idle, answer waiting/);
    await window.runCommand("Overseer: Open Board");
    await window.webview().getByText("It gets it when it next calls answers.").first().waitFor();
    await window.webview().getByRole("region", { name: "Ledger" }).getByText("Answer: Spaces").waitFor();
  });

  it("raises nothing for a task that the person typed in and watched fail", async () => {
    await window.runCommand("Tasks: Run Task");
    await window.pick("slow");
    await window.terminal.waitForText("ready-2");
    await window.terminal.press("Enter");
    await rowShows(window, "Sessions", /^slow, failed/);
    assert.deepEqual((await overseer.person.call("inbox.list", {})).items, []);
    await window
      .webview()
      .getByText(/^Ran for [\d.]+ s$/)
      .waitFor();
    await window.screenshot("watched-task");
  });

  it("takes over when the daemon stops, and keeps its agent running", async () => {
    await overseer.run(["config", "customBackends", JSON.stringify({ scripted: agent.backend() })]);
    await overseer.run(["set", "global", "backend=scripted"]);
    await window.runCommand("Overseer: Switch On");
    await window.confirm("Answer for Me");
    await rowShows(window, "Agents", /^global, idle/);
    // The first switch-on also opens a conversation to list the models, before the overseer's own.
    const { sessionId } = agent.opened.splice(0).at(-1);
    assert.equal((await overseer.run(["daemon", "stop"])).code, 0);
    assert.equal((await status()).kind, "window");
    await eventually(
      () =>
        assert.deepEqual(
          agent.opened.map((each) => [each.method, each.sessionId]),
          [["session/resume", sessionId]],
        ),
      PATIENCE_MS,
    );
  });

  draggingScene(scene);

  it("pauses everything, and resumes", async () => {
    await window.runCommand("Overseer: Pause Everything");
    await rowShows(window, "Agents", /^global, paused/);
    await eventually(() => assert.throws(() => process.kill(agent.processes.at(-1).pid, 0), /ESRCH/));
    assert.match(await window.statusBarItem("inbox").innerText(), /paused/);
    await window.screenshot("paused");
    await window.runCommand("Overseer: Resume Everything");
    await rowShows(window, "Agents", /^global, idle/);
  });

  it("writes to its log channel", async () => {
    await window.runCommand("Overseer: Show Log");
    await window.page
      .locator(".panel .view-lines")
      .getByText(/Joined\sthe\shost:\sdaemon/)
      .waitFor();
  });

  it("says what to install for a new agent terminal, and adds hooks to a CLI's settings only when the person agrees", async () => {
    await window.runCommand("Notifications: Clear All Notifications");
    await window.runCommand("Overseer: New Agent Terminal…");
    await window.pick("Codex");
    await toast("Codex was not found. Install it with").waitFor();
    await window.runCommand("Overseer: Install Hooks…");
    await window.pick("Gemini CLI");
    const agree = window.page.getByRole("dialog").getByRole("button", { name: "Add Hooks" });
    await agree.waitFor();
    await window.screenshot("install-hooks");
    assert.equal(existsSync(geminiSettings()), false);
    await agree.click();
    await eventually(() => assert.match(readFileSync(geminiSettings(), "utf8"), /hook gemini/));
    await window.runCommand("Notifications: Clear All Notifications");
  });

  it("installs the command, and removes every trace", async () => {
    const installed = join(editor.home, ".local", "bin", "overseer");
    await window.runCommand("Overseer: Install 'overseer' Command in PATH");
    await toast(`Installed ${installed}`).waitFor();
    await window.terminal.open();
    await window.terminal.submit(`env -u OVERSEER_HOME ${installed} status`);
    await window.terminal.waitForText(`Home: ${overseer.home}`);

    await window.runCommand("Overseer: Remove Overseer's Traces");
    await window.page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
    await toast("left nothing outside its home").waitFor();
    assert.equal(existsSync(join(editor.home, ".local", "bin")), false);
    assert.equal(existsSync(geminiSettings()), false);
    await window.terminal.open();
    await window.terminal.submit('echo "hooks=[$CLAUDE_CODE_PLUGIN_DIRS] command=[$(command -v overseer)]"');
    await window.terminal.waitForText("hooks=[] command=[]");
  });
});
