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

  it("never shows a setting's old value again once it is saved, and puts back a tick that is refused", async () => {
    const { host, page, button, reveal, interceptCalls } = await startScene("hub");
    reveal({ tab: "Settings" });
    const [dollars, label] = [page.getByRole("textbox", { name: "Dollars", exact: true }), /^Warn me when/];
    const tick = (checked?: boolean) => page.getByRole("checkbox", { name: label, checked });
    await tick(true).waitFor();
    const sent = [];
    let [reading, refusal] = [undefined, undefined];
    // Saves, and looks while the page's next reading is held back.
    async function whileUnread(save: () => Promise<void>, look: () => Promise<void>) {
      let release: () => void;
      reading = { isAsked: false, released: new Promise<void>((resolve) => (release = resolve)) };
      await save();
      await eventually(() => assert.ok(reading.isAsked));
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await look();
      release();
    }
    interceptCalls(async (name, input, proceed) => {
      if (input.key === "collisionWarnings") sent.push(input.value);
      if (name === "settings.set" && refusal) throw refusal;
      if (name !== "settings.get" || !reading) return proceed();
      // Whatever the saving call answers has reached the page by the end of this one.
      const output = await proceed();
      reading.isAsked = true;
      return reading.released.then(() => output);
    });

    await dollars.fill("7,5");
    await whileUnread(
      () => button("Save").click(),
      async () => assert.equal(await dollars.inputValue(), "7,5"),
    );
    await page.getByText("Saved.", { exact: true }).waitFor();
    assert.equal(await dollars.inputValue(), "$7.50");

    await whileUnread(
      () => tick().click(),
      async () => {
        assert.equal(await tick().isChecked(), false);
        await tick().click();
        await tick().click();
      },
    );
    await eventually(async () => {
      assert.deepEqual(sent, [false, true, false]);
      assert.equal((await host.call("settings.get", {})).settings.collisionWarnings, false);
      assert.equal(await tick().isChecked(), false);
    });

    refusal = new Error("The disk is full.");
    await tick().click();
    await page.getByRole("alert").getByText("The disk is full.").waitFor();
    await tick(false).waitFor();
    assert.deepEqual(sent, [false, true, false, true]);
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
    await section.getByRole("checkbox", { name: "Run an overseer for every project", checked: true }).click();
    await eventually(async () => assert.equal((await fleet()).overseerPerProject, false));
    await host.call("settings.set", { key: "leftOutProjects", value: [] });
  });
});
