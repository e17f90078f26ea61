import assert from "node:assert/strict";
import type { EditorWindow } from "../rig/editor-window";
import type { ScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { gate } from "../support/gate";
import { cardInPanel, PATIENCE_MS, rowShows } from "./scene-support";

const QUESTION = "Should the totals be rounded up or down?";

const rowGoes = (window: EditorWindow, view: string, hasText: string) =>
  eventually(async () => assert.equal(await window.treeRows(view).filter({ hasText }).count(), 0), PATIENCE_MS);

/** Terminals without hooks. These share the editor of a suite that has the real Claude Code. */
export function screenScenes(scene: () => { window: EditorWindow; model: ScriptedModel }) {
  it("guesses the state of an agent that has no hooks, and types only the person's answer", async () => {
    const { window, model } = scene();
    const [turn, script] = [gate(), model.script];
    model.script = async (request) => {
      if (request.lastUserText.includes("Answer to card-")) return "Rounded down.";
      return request.lastUserText.includes("fix the totals") ? turn.opened.then(() => QUESTION) : script(request);
    };
    await window.terminal.open();
    await window.terminal.submit("cd . && CLAUDE_CODE_PLUGIN_DIRS= claude");
    await rowShows(window, "Sessions", /^claude( \d)?, idle \(guess\)/);
    await window.terminal.submit("fix the totals");
    await rowShows(window, "Sessions", /^claude( \d)?, working \(guess\)/);
    turn.open();
    await rowShows(window, "Sessions", /^claude( \d)?, asking \(guess\)/);
    const card = await cardInPanel(window, QUESTION);
    await card.getByText("This is a guess from its screen, so no overseer answers it.").waitFor();
    await window.screenshot("guessed-question");
    await card.getByRole("textbox").fill("Down");
    await card.getByRole("textbox").press("Enter");
    await eventually(
      () => assert.ok(model.requests.some(({ lastUserText }) => /Answer to card-\w+: Down\s*$/.test(lastUserText))),
      PATIENCE_MS,
    );
    await rowShows(window, "Sessions", /^claude( \d)?, idle \(guess\)/);
    await rowGoes(window, "Inbox", QUESTION);
    model.script = script;
  });

  it("says that an agent is running unwatched, and watches it again on a click", async () => {
    const { window } = scene();
    await window.runCommand("Overseer: Stop Watching This Terminal");
    await rowShows(window, "Sessions", /^claude, unwatched, its screen is not being read/);
    await window.screenshot("unwatched");
    await window.treeRows("Sessions").filter({ hasText: "unwatched" }).click();
    await window.notifications().filter({ hasText: "Overseer is watching claude from now on" }).waitFor();
    await rowShows(window, "Sessions", /^claude( \d)?, \w+ \(guess\)/);
    await window.runCommand("Terminal: Kill the Active Terminal Instance");
    await rowGoes(window, "Sessions", "guess");
  });

  it("adopts any terminal, and shows a prompt in it until that is answered there", async () => {
    const { window } = scene();
    await window.terminal.open();
    await window.terminal.submit("true");
    await window.runCommand("Overseer: Watch This Terminal");
    await rowShows(window, "Sessions", /^bash, idle \(guess\)/);
    await window.terminal.submit('read -p "Overwrite cart.js? [y/N] "');
    await rowShows(window, "Inbox", /^question from bash: Overwrite cart\.js\? \[y\/N\]/);
    await window.terminal.press("Enter");
    await rowGoes(window, "Inbox", "Overwrite");
    await window.runCommand("Overseer: Stop Watching This Terminal");
    await rowShows(window, "Sessions", /^bash, ended/);
  });

  it("says what is missing in a terminal without shell integration", async () => {
    const { window } = scene();
    await window.runCommand("Create New Terminal (With Profile)");
    await window.pick("plain");
    await window.terminal.waitForText(/^(?:sh-[\d.]+)?[$#]$/);
    await window.runCommand("Overseer: Watch This Terminal");
    const warning = window.notifications().filter({ hasText: "Its terminal has no shell integration" });
    await warning.getByRole("button", { name: "Open Setting" }).waitFor();
  });
}
