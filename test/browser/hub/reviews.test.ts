import assert from "node:assert/strict";
import { assertAccessible } from "../../rig/accessibility";
import { scratchHome } from "../../support/daemon";
import { afterThisTest } from "../../support/test-host";
import { startScene } from "../scene";

const FINDINGS = [
  { title: "It silences alerts that you want", evidence: "You brought the nightly lint back.", topic: "silencing" },
  { title: "Its answers cite no rule", evidence: "<b>Use spaces</b> rests on nothing.", topic: "grounds" },
];

describe("reviews and copies in the hub", () => {
  it("runs a review round and a copy from the hub, and drops a finding", async () => {
    const { inTime, host, page, panel, button, openTab, screenshot } = await startScene("hub");
    const cli = scratchHome({ home: host.home });
    afterThisTest(cli.stop);
    await host.startOverseer(async (turn) => {
      if (turn.text.includes("# Your brief")) return turn.tool("done", { result: "Nothing was missed." });
      if (!turn.text.includes("This is the record of")) return turn.say("Noted.");
      await turn.tool("findings", { findings: FINDINGS });
      return turn.tool("done", { result: "Two faults." });
    });
    await host.call("agents.send", { agent: "global", text: "Mind the shop." });
    await host.overseerIs("idle");
    await openTab("Reviews");
    await page.getByRole("textbox", { name: "The copy's job" }).fill("What has been missed?");
    await button("Start a copy").click();
    const copy = page.locator("summary", { hasText: "What has been missed? Done" });
    await inTime(copy);
    await copy.click();
    await button("Review now").click();
    // The round's summary moves its findings down, so a click before it may miss.
    await inTime(page.getByText("Two faults."));
    await page.getByText("Its answers cite no rule").click();
    await page.getByRole("textbox", { name: "Why it is dropped" }).fill("The formatter says so.");
    await button("Drop", page.locator("details[open]")).click();
    await page.locator("summary", { hasText: "Its answers cite no rule Dropped" }).waitFor();
    await assertAccessible(panel);
    await screenshot("hub-reviews");
    assert.match((await cli.run(["reviews"])).stdout, /Meta +done\n +task-\w+ +open +It silences/);
    assert.match((await cli.run(["copies", "global"])).stdout, /one-off +done +Nothing was missed/);
  });
});
