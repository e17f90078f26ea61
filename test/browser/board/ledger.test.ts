import assert from "node:assert/strict";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { cardIn } from "../../support/scripted-agent";
import { afterThisTest } from "../../support/test-host";
import { startScene } from "../scene";

describe("the board's ledger", () => {
  it("shows on the board what the overseer answered, and why", async () => {
    const { host, page, ask } = await startScene("board");
    await host.startOverseer((turn) =>
      turn.tool("reply", { card: cardIn(turn), answer: "Use spaces.", reason: "The formatter says so." }),
    );
    await ask("Tabs or spaces?");
    const row = page.getByRole("listitem").filter({ hasText: "global answered" });
    const lines = (await row.innerText()).split("\n").filter(Boolean).slice(-3);
    assert.deepEqual(lines, ["Question: Tabs or spaces?", "Answer: Use spaces.", "Why: The formatter says so."]);
  });

  it("brings back from the board an alert that the overseer silenced", async () => {
    const { host, page, button, screenshot } = await startScene("board");
    const cli = scratchHome({ home: host.home });
    afterThisTest(cli.stop);
    await host.startOverseer((turn) =>
      turn.tool("judge", { card: cardIn(turn), verdict: "silence", reason: "It has been red all week." }),
    );
    const { stdout, stderr } = await cli.run(["alert", "The nightly lint is red", "--key", "lint"]);
    assert.match(stderr, new RegExp(`screening it. "overseer wanted ${stdout.trim()}"`));
    await eventually(async () => assert.match((await cli.run(["inbox"])).stdout, /silenced alert .* nightly lint/));
    await button("I wanted this").scrollIntoViewIfNeeded();
    await screenshot("board-silenced");
    await button("I wanted this").click();
    await page.getByRole("status").getByText("The card is in your inbox. The correction is in").waitFor();
    await screenshot("board-wanted");
    assert.match((await cli.run(["inbox"])).stdout, /nightly lint is red\n +Why you: You wanted this/);
  });
});
