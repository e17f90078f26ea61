import assert from "node:assert/strict";
import { assertAccessible } from "../../rig/accessibility";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { afterThisTest } from "../../support/test-host";
import { startScene } from "../scene";

describe("settings in the hub", () => {
  it("shows when the overseer wakes up, and changes that", async () => {
    const { host, page, panel, button, openTab, screenshot } = await startScene("hub");
    const cli = scratchHome({ home: host.home });
    afterThisTest(cli.stop);
    await host.startOverseer();
    await openTab("Settings");
    const section = page.getByRole("region", { name: "Check-ins" });
    await section.getByRole("rowheader", { name: "Heartbeat, every 15 minutes" }).waitFor();
    await button("Add a check-in…").click();
    await button("Add", section).click();
    await section.getByRole("rowheader", { name: "Heartbeat, every hour" }).waitFor();
    await section.getByLabel("Heartbeat, in minutes").fill("5");
    await section.getByLabel("Heartbeat, in minutes").press("Enter");
    await section.getByText("this is up to 316 a day").waitFor();
    await section.getByText("Skip a check-in").scrollIntoViewIfNeeded();
    await screenshot("hub-wakes-up");
    await assertAccessible(panel);
    await button("Remove", section).click();
    await section.getByText("Up to 292 turns a day").waitFor();
    const { stdout } = await cli.run(["check-ins", "--add", "review", "--every", "1.5h"]);
    assert.match(stdout, /heartbeat +every 5 minutes +next .*review +every 90 minutes +next/s);
    await section.getByRole("rowheader", { name: "Review, every 90 minutes" }).waitFor();
  });

  it("saves an agent's boxes together, and keeps them through a refusal, a reload and a change from elsewhere", async () => {
    const { host, page, panel, button, folder, reveal, reload, screenshot } = await startScene("hub");
    const { id: agent } = await host.call("agents.create", { name: "Deps" });
    await host.call("servers.add", { agent, name: "database", command: "no-such-program" });
    const box = (name: string) => page.getByRole("textbox", { name, exact: true });
    const own = async () => (await host.call("agents.get", { agent })).settings;
    reveal({ agent: "Deps", tab: "Settings" });
    await box("Instructions").fill("Mind the shop.");
    await box("Protected paths").fill(`${folder}\n`);
    await box("Dollars").fill("plenty");
    await button("Save").click();
    await page.getByRole("alert").getByText('"plenty" is not an amount of dollars').waitFor();
    assert.equal((await own()).job, null);
    await screenshot("hub-agent-unsaved");
    await assertAccessible(panel);

    await reload();
    await host.call("agents.set", { agent, turns: 7 });
    await page.getByText("3 unsaved changes").waitFor();
    await box("Dollars").fill("$7,50");
    await button("Save").click();
    await page.getByText("Saved.", { exact: true }).waitFor();
    const { job, protect, budget, turns } = await own();
    assert.deepEqual([job, protect, budget, turns], ["Mind the shop.", [folder], 7.5, 7]);
    await box("Turns").fill("9");
    await button("Discard changes").click();
    await eventually(async () => assert.equal(await box("Turns").inputValue(), "7"));
  });

  it("sets the fleet's defaults, and says what would be sent before every project gets an overseer", async () => {
    const { host, page, panel, button, reveal, folder, screenshot } = await startScene("hub");
    reveal({ tab: "Settings" });
    const fleet = async () => (await host.call("settings.get", {})).settings;
    const section = page.getByRole("region", { name: "Watching" });
    const type = (name, text) => page.getByRole("textbox", { name, exact: true }).fill(text);
    await type("Dollars", "");
    await button("Save").click();
    await page.getByText("Give the dollars. The fleet's default cannot be empty.").waitFor();
    await type("Dollars", "$7,50");
    await type("Review, in minutes", "120");
    for (const [workspace, visibility] of [
      [folder, "private"],
      [null, "public"],
    ]) {
      await type("Workspace", workspace ?? "");
      await page.getByLabel("Visibility").selectOption(visibility);
      await button("Save").click();
      await page.getByText("Saved.", { exact: true }).waitFor();
      // The boxes show their old values until the page has read the saved ones.
      const box = page.getByRole("textbox", { name: "Workspace", exact: true });
      await eventually(async () => assert.equal(await box.inputValue(), workspace ?? ""));
      const now = await fleet();
      assert.deepEqual(
        [now.workspace, now.visibility, now.budget, now.reviewMinutes],
        [workspace, visibility, 7.5, 120],
      );
    }

    const perProject = section.getByRole("checkbox", { name: "Run an overseer for every project" });
    await perProject.click();
    await section.getByText("This goes to Anthropic").waitFor();
    await screenshot("hub-fleet-defaults");
    await assertAccessible(panel);
    assert.equal((await fleet()).overseerPerProject, false);
    // With its only project left out, no overseer is made.
    await host.call("settings.set", { key: "leftOutProjects", value: [folder] });
    await button("Switch them on", section).click();
    await button("Switch them on", section).waitFor({ state: "detached" });
    assert.equal((await fleet()).overseerPerProject, true);
    // Until the page has read the new value, a click would ask to switch them on again.
    await panel.reload();
    reveal({ tab: "Settings" });
    await section.getByRole("checkbox", { name: "Run an overseer for every project", checked: true }).click();
    await eventually(async () => assert.equal((await fleet()).overseerPerProject, false));
    await host.call("settings.set", { key: "leftOutProjects", value: [] });
  });
});
