import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import type { PanelKind } from "../../src/extension/panels/messages";
import { SECOND_MS } from "../../src/overseer/base/clock";
import { openPanel } from "../rig/panel-page";
import { CLI_PATH } from "../support/daemon";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { startTestHost } from "../support/test-host";

/** A new host, one of its panels, and an in-editor agent that asks questions. */
export async function startScene(kind: PanelKind, env = {}) {
  const folder = scratchFolder("workspace");
  const host = await startTestHost({ cliPath: CLI_PATH, env: { PATH: process.env.PATH, ...env } });
  const asker = await host.mcp("Test client", { "overseer-folder": folder });
  const panel = await openPanel(host, kind);
  const card = (title: string) => panel.page.getByRole("article", { name: title, exact: true });
  return {
    ...{ ...panel, panel, host, folder, card },
    answerBox: (title: string) => card(title).getByRole("textbox", { name: "Your answer" }),
    openTab: (name: string) => panel.page.getByRole("tab", { name }).click(),
    /** Waits for the page to ask the editor for this command. */
    asksFor: (name: string) => eventually(() => assert.equal(panel.commands.at(-1)?.name, name)),
    /** Waits for something to show, while the host's time passes. */
    inTime: (shown: Locator) =>
      eventually(async () => {
        await host.advance(SECOND_MS);
        await shown.waitFor({ timeout: 300 });
      }, 40_000),
    ask: async (question: string, more = {}) => (await asker.use("ask", { question, ...more })).card,
    answerArrives: (id: string, expected: string) =>
      eventually(async () => assert.equal((await asker.use("answers", { card: id })).questions[0].answer, expected)),
  };
}
