import assert from "node:assert/strict";
import { basename } from "node:path";
import { assertAccessible } from "../../rig/accessibility";
import { eventually } from "../../support/eventually";
import { HOSTILE } from "../../support/hostile-text";
import { startScene } from "../scene";

describe("an agent's memory in the hub", () => {
  it("shows an agent's memory with each item's source, and retires a wrong one", async () => {
    const { host, page, panel, button, openTab, folder, screenshot } = await startScene("hub", {
      OVERSEER_REFLECT: "1",
    });
    (await host.scriptOverseer()).models = ["small", "large"];
    await host.call("agents.start", { agent: "global" });
    const write = (input) => host.call("memory.write", { agent: "global", ...input });
    await write({ kind: "lesson", text: HOSTILE });
    await write({ kind: "decision", text: "The shop moves to Postgres.", endsOn: "the move is done" });
    await write({ agent: undefined, project: folder, text: "Never edit a released migration." });
    await openTab("Memory");
    await page.getByRole("textbox", { name: "New rule" }).fill("Indent with tabs.");
    await button("Add rule").click();
    const item = (hasText: string) => page.locator(".memory-item", { hasText });
    await item("Indent with tabs.").getByText("From you").waitFor();
    await button("History", item("Indent with tabs.")).click();
    await page.getByText("You added it").waitFor();
    await screenshot("hub-memory");
    await page.getByText("Scribe settings").click();
    await page.getByLabel("The scribe's model").selectOption("small");
    await screenshot("hub-scribe");
    await assertAccessible(panel);
    await button("Use this model").click();
    await page.getByRole("checkbox", { name: "Have a scribe read its conversation" }).click();
    await page.getByText("The scribe is off").waitFor();
    const { settings } = await host.call("agents.get", { agent: "global" });
    assert.deepEqual([settings.reflect, settings.reflectModel], [false, "small"]);
    assert.ok((await item("<script>").innerText()).startsWith(HOSTILE));
    await button("Retire", item("<script>")).click();
    await page.getByText("Retired and merged").waitFor();
    await page.locator(".sidebar-link", { hasText: basename(folder) }).click();
    await item("Never edit a released migration.").waitFor();
    await screenshot("hub-project-memory");
    await page.locator(".sidebar-link", { hasText: "Fleet" }).click();
    await openTab("Settings");
    await page.getByRole("checkbox", { name: "Have scribes turn conversations into memory" }).click();
    await eventually(async () => assert.equal((await host.call("settings.get", {})).settings.reflect, false));
  });
});
