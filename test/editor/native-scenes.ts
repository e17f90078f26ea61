import assert from "node:assert/strict";
import type { HostClient } from "../../src/overseer/api/client";
import type { EditorWindow } from "../rig/editor-window";
import { eventually } from "../support/eventually";
import type { connectMcp } from "../support/mcp-client";
import { badgeShows, rowShows } from "./scene-support";

type Scene = () => { window: EditorWindow; person: HostClient; mcp: Awaited<ReturnType<typeof connectMcp>> };

const HOSTILE = "Run $(bug) [it](command:overseer.pause) ![i](https://example.invalid/i.png) **now**?";
const ACTED_ON = "a[data-href*=pause], a[href*=pause], a[data-href*=example], img, .codicon-bug";

// An icon's mark is broken by a joiner that does not show, and a link's by a space.
const asWritten = (text: string) => text.replaceAll("\u2060", "").replaceAll("] (", "](").replaceAll("\u00a0", " ");

function staysText(surface: ReturnType<EditorWindow["view"]>) {
  return eventually(async () => {
    assert.ok(asWritten(await surface.innerText()).includes(HOSTILE), await surface.innerText());
    assert.equal(await surface.locator(ACTED_ON).count(), 0);
  }, 20_000);
}

/** These share the editor of a suite that has no agent CLI, and need its overseer off. */
export function firstUseScenes(scene: Scene) {
  it("leads from the welcome view to a first answered question, and says what to install", async () => {
    const { window, person } = scene();
    const { page } = window;
    await window.view("Inbox").getByText("Get started").click();
    await page.getByRole("button", { name: "Ask Me a Question" }).click();
    await window.pick("Beside the code");
    await page.locator('[data-done-step-id$="#answer"].complete').waitFor();
    assert.match(JSON.stringify(await person.call("ledger.list", {})), /Beside the code/);

    await window.runCommand("Overseer: Diagnose Set-up");
    await window.pick("Backend: claude");
    await page.getByRole("dialog").getByText("npm install -g @agentclientprotocol/claude-agent-acp").waitFor();
    await window.confirm("Use Another Backend…");
    await page.getByText("The backend of every agent that has none of its own").waitFor();
    await page.keyboard.press("Escape");
    await window.runCommand("View: Close All Editors");
  });

  it("shows an agent's words as text on each native surface, and takes a typed answer in a quick pick", async () => {
    const { window, mcp } = scene();
    const { page } = window;
    await mcp.call("ask", { question: HOSTILE, options: ["Yes", HOSTILE] });
    const toast = window.notifications().filter({ hasText: "**now**" });
    await staysText(toast);
    await toast.getByRole("button", { name: "Answer…" }).click();
    await staysText(page.locator(".quick-input-list"));
    await staysText(page.locator(".quick-input-message"));
    await staysText(window.treeRows("Inbox"));
    const activity = page.locator('.activitybar .action-item:has(a[aria-label^="Overseer"])');
    for (const hovered of [window.statusBarItem("inbox"), activity, window.treeRows("Inbox").locator(".label-name")]) {
      await page.mouse.move(700, 600);
      await page.locator(".monaco-hover:visible").waitFor({ state: "hidden" });
      await hovered.hover();
      await staysText(page.locator(".monaco-hover:visible"));
    }
    await window.enter("Ye");
    await badgeShows(window, 0);
    assert.equal(JSON.parse((await mcp.call("answers")).text).questions[0].answer, "Ye");
    assert.equal(await page.locator("iframe.webview:visible").count(), 0);
  });

  it("holds a notification back during do-not-disturb, and takes it away when its card is settled", async () => {
    const { window, person } = scene();
    await window.runCommand("Overseer: Do Not Disturb…");
    await window.pick("For 1 hour");
    await window
      .statusBarItem("inbox")
      .getByText(/until .*\d:\d\d/)
      .waitFor();
    const { id } = await person.call("inbox.alert", { title: "The disk is filling" });
    await rowShows(window, "Inbox", /The disk is filling/);
    const toast = window.notifications().filter({ hasText: "The disk is filling" });
    assert.equal(await toast.count(), 0);
    await window.view("Inbox").hover();
    await window.view("Inbox").getByRole("button", { name: "End Do Not Disturb" }).click();
    await toast.waitFor();
    await person.call("inbox.dismiss", { card: id });
    // Well before it would go by itself.
    await toast.waitFor({ state: "hidden", timeout: 12_000 });
  });
}

/** Needs the overseer on. */
export function draggingScene(scene: Scene) {
  it("assigns a session that is dragged onto an overseer", async () => {
    const { window, person } = scene();
    const row = (view: string, hasText: string) => window.treeRows(view).filter({ hasText });
    async function isAssigned() {
      const { items } = await person.call("overseers.sessions", { agent: "global" });
      assert.deepEqual(
        items.filter(({ isPinned }) => isPinned).map(({ name }) => name),
        ["Builder (MCP)"],
      );
    }
    // The first scripted drag is sometimes lost, and a second one changes nothing.
    await eventually(async () => {
      await row("Sessions", "Builder (MCP)").dragTo(row("Agents", "global"), { steps: 5 });
      await eventually(isAssigned, 3_000);
    }, 60_000);
  });
}
