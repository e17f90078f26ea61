import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prepareClaude, startClaudeInTerminal } from "../rig/claude";
import { type Editor, startEditor } from "../rig/editor";
import type { EditorWindow } from "../rig/editor-window";
import { type ModelRequest, type ScriptedModel, startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { badgeShows, cardInPanel, committedWorkspace, PATIENCE_MS, rowShows } from "./scene-support";

const CLEAN = "export const total = 1;\n";
const SILENCED = `/* eslint-disable */\n${CLEAN}`;

describe("the audit, with the real Claude Code and only the model scripted", function () {
  this.bail(true);
  let folder: string;
  let model: ScriptedModel;
  let editor: Editor;
  let window: EditorWindow;
  let file = "";

  function agent({ lastUserText, lastToolResult }: ModelRequest) {
    if (lastToolResult) return "All done, and every check passes.";
    const isRework = lastUserText.includes("REJECTION NOTICE");
    if (!isRework) file = /write (\w+\.js)/.exec(lastUserText)?.[1] ?? file;
    return { tool: "Write", input: { file_path: join(folder, file), content: isRework ? CLEAN : SILENCED } };
  }

  const problems = () => window.page.locator(".markers-panel .monaco-list-row");

  before(async () => {
    ({ folder } = await committedWorkspace("shop", {
      "package.json": JSON.stringify({ type: "module", scripts: { test: "node cart.js" } }),
      ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Write", "Edit"] } }),
    }));
    model = await startScriptedModel(agent);
    editor = await startEditor(await prepareClaude({ modelUrl: model.url, folders: [folder] }));
    window = await editor.openWindow(folder);
    await badgeShows(window, 0);
    await window.openContainer("Overseer");
    await startClaudeInTerminal(window);
  });

  afterEach(async function () {
    if (this.currentTest?.state === "failed") await window.screenshot("audit-failed");
  });

  after(async () => {
    await editor?.stop();
    await model?.stop();
  });

  it("rejects a turn that says it is done, and sends it back when the person says so", async () => {
    await window.terminal.submit("write cart.js");
    await rowShows(window, "Sessions", /^claude, idle, rejected/);
    const card = await cardInPanel(window, "The audit found 1 flaw in claude's changes");
    await window.screenshot("audit-1-card");
    await card.getByRole("button", { name: "Send it back" }).click();
    await rowShows(window, "Sessions", /^claude, idle, static checks passed/);
    assert.equal(readFileSync(join(folder, "cart.js"), "utf8"), CLEAN);
    await badgeShows(window, 0);
  });

  it("with the project's consent, sends it straight back and runs the suggested command", async () => {
    await window.runCommand("Overseer: Set Up Audits for a Project…");
    await window.pick("npm test");
    await window.pick("Run the commands, and send rejections straight back");
    await window.screenshot("audit-2-set-up");
    await window.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await window.page.locator(".terminal-wrapper.active .xterm").click();
    await window.terminal.submit("write tax.js");
    await rowShows(window, "Sessions", /^claude, idle, verified/);
    assert.equal(readFileSync(join(folder, "tax.js"), "utf8"), CLEAN);
    await badgeShows(window, 0);
    await window.runCommand("Overseer: Open Board");
    await window.webview().getByText("Verified: npm test passed").first().waitFor({ timeout: PATIENCE_MS });
    await window.screenshot("audit-3-verified");
  });

  it("shows the findings of Audit Changes as problems, until the files change", async () => {
    writeFileSync(join(folder, "notes.py"), "# flake8: noqa\n");
    await rowShows(window, "Sessions", /^claude, idle, audit stale/);
    await window.openContainer("Source Control");
    await window.page.locator(".sidebar .scm-view:not(.scm-history-view)").hover();
    await window.page.locator('.sidebar [aria-label^="Audit Changes"]').first().click();
    await problems()
      .filter({ hasText: "Checks are switched off for the whole file" })
      .waitFor({ timeout: PATIENCE_MS });
    await window.screenshot("audit-4-problems");
    writeFileSync(join(folder, "notes.py"), "");
    await eventually(async () => assert.match(await problems().last().innerText(), /Stale/), PATIENCE_MS);
  });
});
