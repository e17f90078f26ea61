import assert from "node:assert/strict";
import { scratchHome } from "../../support/daemon";
import { eventually } from "../../support/eventually";
import { afterThisTest } from "../../support/test-host";
import { startScene } from "../scene";

describe("answering in the inbox", () => {
  it("sends the person's words on Enter, with a new line on Shift+Enter", async () => {
    const { page, answerBox, ask, answerArrives } = await startScene("inbox");
    await page.getByText("Nothing needs you").waitFor();
    const id = await ask("Which port?");
    await answerBox("Which port?").fill("8080");
    await answerBox("Which port?").press("Shift+Enter");
    await answerBox("Which port?").pressSequentially("or 8081");
    await answerBox("Which port?").press("Enter");
    const notice = page.getByText("is waiting. It gets it when it next calls answers.");
    await notice.waitFor();
    await answerArrives(id, "8080\nor 8081");
    await notice.waitFor({ state: "hidden" });
    await page.getByText("Nothing needs you").waitFor();
    assert.equal(await page.getByText("left the inbox").count(), 0);
  });

  it("sends an option together with the words in the box", async () => {
    const { button, card, ask, answerArrives } = await startScene("inbox");
    const id = await ask("Which store?", { options: ["Redis", "SQLite"], recommendation: "It needs no server" });
    await button("Use recommendation", card("Which store?")).click();
    await button("SQLite", card("Which store?")).click();
    await answerArrives(id, "SQLite. It needs no server");
  });

  it("sends every ticked option of a question that takes several", async () => {
    const { host, button, card, folder } = await startScene("inbox");
    const cli = scratchHome({ home: host.home });
    afterThisTest(cli.stop);
    const options = ["Linux", "macOS", "Windows"].map((label) => ({ label }));
    const questions = [{ question: "Which systems?", multiSelect: true, options }];
    const dialog = { hook_event_name: "PermissionRequest", cwd: folder, tool_name: "AskUserQuestion" };
    // Any process that stays alive can stand for the terminal agent.
    const env = { CLAUDE_PID: String(cli.start(["mcp"]).pid) };
    const hook = cli.run(["hook"], { input: JSON.stringify({ ...dialog, tool_input: { questions } }), env });
    for (const name of ["Windows", "macOS", "Linux", "macOS"]) {
      await card("Which systems?").getByRole("checkbox", { name }).click();
    }
    await button("Send", card("Which systems?")).click();
    const { answers } = JSON.parse((await hook).stdout).hookSpecificOutput.decision.updatedInput;
    assert.deepEqual(answers, { "Which systems?": "Linux, Windows" });
  });

  it("shows a refusal in the card, and keeps the words even when the card goes", async () => {
    const { host, page, button, card, answerBox, ask } = await startScene("inbox");
    const id = await ask("Which name?");
    const tooLong = "n".repeat(20_001);
    await answerBox("Which name?").fill(tooLong);
    await button("Send", card("Which name?")).click();
    await card("Which name?").getByRole("alert").getByText("at most 20000 characters").waitFor();
    assert.equal(await answerBox("Which name?").inputValue(), tooLong);

    await answerBox("Which name?").fill("Call it Ada");
    await host.call("inbox.dismiss", { card: id });
    const notice = page.getByRole("status").filter({ hasText: "Call it Ada" });
    await button("Discard", notice).click();
    await notice.waitFor({ state: "detached" });
  });

  it("says that everything is paused, until the person resumes", async () => {
    const { asksFor, host, page, button } = await startScene("inbox");
    await host.call("settings.set", { key: "paused", value: true });
    await button("Resume").click();
    await asksFor("overseer.resume");
    await host.call("settings.set", { key: "paused", value: false });
    await page.getByText("Everything is paused").waitFor({ state: "detached" });
  });

  it("makes a rule of an answer that is to hold from now on", async () => {
    const { host, button, card, ask, screenshot } = await startScene("inbox");
    const cli = scratchHome({ home: host.home });
    afterThisTest(cli.stop);
    await ask("Which colour?", { options: ["Teal", "Red"] });
    await card("Which colour?").getByRole("checkbox", { name: "Answer this way from now on" }).click();
    await screenshot("inbox-from-now-on");
    await button("Teal", card("Which colour?")).click();
    await eventually(async () =>
      assert.match((await cli.run(["ledger"])).stdout, /memory.added .*Which colour.*: Teal/),
    );
  });
});
