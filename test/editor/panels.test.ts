import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HostClient } from "../../src/overseer/api/client";
import { permissionShown } from "../../src/overseer/terminals/clis/payloads";
import { finish, GOAL, PLAN, pass } from "../process/crews/support";
import { type Editor, startEditor } from "../rig/editor";
import type { EditorWindow } from "../rig/editor-window";
import { cardRow, openCard } from "../rig/inbox-page";
import { CLI_PATH, scratchHome } from "../support/daemon";
import { eventually } from "../support/eventually";
import { gitRepository } from "../support/git-repository";
import { startHostedServer } from "../support/hosted-server";
import { HOSTILE, staysText } from "../support/hostile-text";
import { connectMcp } from "../support/mcp-client";
import { scratchFolder } from "../support/scratch";
import { cardIn, hang, startScriptedAgent } from "../support/scripted-agent";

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
      const held = cardIn(turn);
      if (held) return turn.tool("reply", { card: held, answer: "Use spaces.", reason: "The formatter says so." });
      return turn.say("All **quiet** here.");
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

  it("keeps a half-typed answer through an update, and through a reload behind another tab", async () => {
    await open("Inbox");
    const id = await ask("Which licence?");
    await answerBox("Which licence?").pressSequentially("MIT, bec");
    await cli.person.call("inbox.alert", { title: "The build is slow" });
    await cardRow(page(), "The build is slow").waitFor();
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

  it("goes from a terminal to what needs the person and back by keyboard, with keys that the editor also has", async () => {
    const { keyboard } = window.page;
    await window.terminal.open();
    await window.terminal.submit("sh -c 'echo agent $$ is up; exec sleep 300'");
    await window.terminal.waitForText(/agent \d+ is up/);
    const pid = Number(/agent (\d+) is up/.exec(await window.terminal.text())[1]);
    const report = (event) =>
      new HostClient(cli.home, "agent").call("terminals.report", {
        cli: "claude",
        pid,
        listener: pid,
        folder,
        at: Date.now(),
        event,
      });
    await report({ type: "started" });
    await report(permissionShown({ thread: "", call: "make" }, "Bash", { command: "make" }));
    const alert = await cli.person.call("inbox.alert", { title: "The disk is filling" });

    await keyboard.press("Control+Alt+j");
    await page().locator(":focus", { hasText: "Allow Bash: make" }).waitFor();
    await keyboard.press("Control+Alt+j");
    await page().locator(":focus", { hasText: "The disk is filling" }).waitFor();
    await keyboard.press("Control+a");
    await page().getByText("2 cards selected").waitFor();
    await keyboard.press("e");
    await page().getByText("Dismissed 2 cards.").waitFor();
    await keyboard.press("Control+z");
    await card("Allow Bash: make").waitFor();
    assert.equal(
      await page()
        .locator("body")
        .evaluate(() => String(getSelection())),
      "",
    );
    await window.screenshot("inbox-keys");
    await keyboard.press("t");
    await window.page.locator(".terminal-wrapper.active .xterm-helper-textarea:focus").waitFor({ state: "attached" });
    await window.runCommand("Terminal: Kill All Terminals");
    await cli.person.call("inbox.dismiss", { card: alert.id });
    await page().getByText("Nothing needs you").waitFor();
  });

  it("shows hostile text in a card as text", async () => {
    const title = "<b>Is this bold?</b>";
    await ask(`${title}\n${HOSTILE}`, { options: ["<i>Yes</i>"] });
    await button(card(title), "<i>Yes</i>").waitFor();
    await staysText(card(title));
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
    await page().getByLabel("Instructions").fill("Mind the shop.");
    await button(page(), "Save").click();
    await page().getByText("Saved.").waitFor();

    for (const name of ["Settings", "Reviews", "Workers", "Memory", "Board"])
      await page().getByRole("tab", { name }).press("ArrowLeft");
    await page().getByText("Never started.").waitFor();
    await button(page(), "Start watching").click();
    await window.confirm("Answer for Me");
    await page().getByRole("switch", { checked: true }).waitFor();
    await page().getByRole("textbox", { name: "Message" }).fill("Any news?");
    await button(page(), "Send").click();
    await page().getByRole("log").getByText("All quiet here.").waitFor();
    assert.equal(await page().getByRole("textbox", { name: "Message" }).inputValue(), "");
    await eventually(async () => assert.equal((await cli.person.call("agents.list", {})).items[0].unread, false));

    await button(page(), "Everything it does").click();
    await page()
      .getByRole("button", { name: /^Briefing sent/ })
      .click();
    await page().getByRole("log").getByText("Mind the shop.").waitFor();
    await button(page(), "Just us").click();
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
    // Left where the OK button was, the pointer raises a tooltip over the first row.
    await window.page.mouse.move(0, 400);
    await window.page.locator(".quick-input-list", { hasText: "Up to 100 turns a day" }).waitFor();
    await window.screenshot("new-overseer-rhythm");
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
    await (await openCard(page(), "Tabs or spaces?")).getByText("Billing pipeline suggests").waitFor();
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
    await button(page(), "Remove plan.txt").waitFor();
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
      await button(page(), "Save").click();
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
    const merge = await openCard(page(), `Merge "${GOAL}" into main?`, 60_000);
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

  it("never breaks its own content security policy", () => {
    assert.deepEqual(policyErrors, []);
  });
});
