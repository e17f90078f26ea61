import assert from "node:assert/strict";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { afterThisTest } from "../../support/test-host";
import { startScene } from "../scene";

describe("settings in the hub", () => {
  it("shows when the overseer wakes up, and changes that", async () => {
    const { host, page, button, openTab, screenshot } = await startScene("hub");
    const cli = scratchHome({ home: host.home });
    afterThisTest(cli.stop);
    await host.startOverseer();
    await openTab("Settings");
    const section = page.getByRole("region", { name: "Wakes up" });
    await section.getByRole("rowheader", { name: "Heartbeat, every 15 minutes" }).waitFor();
    await button("Add check-in", section).click();
    await section.getByRole("rowheader", { name: "Heartbeat, every hour" }).waitFor();
    await section.getByLabel("Minutes between heartbeats").fill("5");
    await section.getByLabel("Minutes between heartbeats").press("Tab");
    await section.getByText("this is up to 316 a day").waitFor();
    await section.getByText("Skip a check-in").scrollIntoViewIfNeeded();
    await screenshot("hub-wakes-up");
    await button("Remove", section).click();
    await section.getByText("Up to 292 turns a day").waitFor();
    const { stdout } = await cli.run(["check-ins", "--add", "review", "--every", "1.5h"]);
    assert.match(stdout, /heartbeat +every 5 minutes +next .*review +every 90 minutes +next/s);
    await section.getByRole("rowheader", { name: "Review, every 90 minutes" }).waitFor();
  });

  it("sets the fleet's defaults, and says what would be sent before every project gets an overseer", async () => {
    const { host, page, button, openTab, folder, screenshot } = await startScene("hub");
    await host.startOverseer();
    await openTab("Settings");
    const fleet = async () => (await host.call("settings.get", {})).settings;
    const section = page.getByRole("region", { name: "All overseers" });
    async function type(label, text) {
      await section.getByRole("textbox", { name: label }).fill(text);
      await section.getByRole("textbox", { name: label }).press("Tab");
    }
    await type("Dollars a day", "plenty");
    await section.getByText('"plenty" is not an amount of dollars').waitFor();
    await type("Dollars a day", "$7,50");
    await type("Review, minutes", "120");
    await page.getByRole("rowheader", { name: "Review, every 2 hours" }).waitFor();
    assert.equal((await fleet()).budget, 7.5);
    for (const [workspace, visibility] of [
      [folder, "private"],
      [null, "public"],
    ]) {
      await type("Workspace", workspace ?? "");
      await section.getByLabel("Visibility").selectOption(visibility);
      await eventually(async () => {
        const now = await fleet();
        assert.deepEqual([now.workspace, now.visibility], [workspace, visibility]);
      });
    }

    const perProject = section.getByRole("checkbox", { name: "Run an overseer for every project" });
    await perProject.click();
    await section.getByText("This goes to Anthropic").waitFor();
    await section.getByRole("combobox").last().scrollIntoViewIfNeeded();
    await screenshot("hub-fleet-defaults");
    assert.equal((await fleet()).overseerPerProject, false);
    // With its only project left out, no overseer is made.
    await host.call("settings.set", { key: "leftOutProjects", value: [folder] });
    await button("Switch them on", section).click();
    await button("Switch them on", section).waitFor({ state: "detached" });
    assert.equal((await fleet()).overseerPerProject, true);
    await perProject.click();
    await eventually(async () => assert.equal((await fleet()).overseerPerProject, false));
    await host.call("settings.set", { key: "leftOutProjects", value: [] });
  });
});
