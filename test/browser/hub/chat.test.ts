import assert from "node:assert/strict";
import { HOSTILE, staysText } from "../../support/hostile-text";
import { startScene } from "../scene";

describe("an agent's chat", () => {
  it("shows hostile text in the chat as text", async () => {
    const { host, page, button } = await startScene("hub");
    await host.startOverseer((turn) => turn.say(HOSTILE));
    await page.getByRole("textbox", { name: "Message" }).fill("Say something hostile");
    await button("Send").click();
    await staysText(page.getByRole("log"));
  });

  it("shows a reply as it is written, with the model and today's usage, and stops it", async () => {
    const { host, page, button, screenshot } = await startScene("hub");
    const overseer = await host.scriptOverseer(async (turn) => {
      await turn.say("Looking at **every** session ");
      await turn.cancelled;
      return { stopReason: "cancelled" };
    });
    overseer.models = ["small", "large"];
    await host.call("agents.set", { agent: "global", model: "large" });
    await host.call("agents.start", { agent: "global" });
    await page.getByRole("textbox", { name: "Message" }).fill("Take your time");
    await button("Send").click();
    await page.getByText("Looking at every session").waitFor();
    await screenshot("hub-streaming");
    await button("Stop").click();
    await page.getByRole("log").getByText("Looking at every session").waitFor();
    await button("Stop").waitFor({ state: "detached" });
    await page.getByText("today: 1 turn, cost unknown").waitFor();
    assert.deepEqual(overseer.chosenModels, ["large"]);
  });

  it("says why it is paused, and carries on when its budget is raised or its breaker is resumed", async () => {
    const { asksFor, commands, host, page, button, screenshot } = await startScene("hub");
    await host.startOverseer((turn) =>
      turn.text.endsWith("Splurge")
        ? { usage: { inputTokens: 3e6, outputTokens: 0, totalTokens: 3e6 } }
        : turn.say("[routine] Still watching."),
    );
    const send = (text) => host.call("agents.send", { agent: "global", text });
    await send("Thanks");
    await page.getByRole("log").getByText("Still watching.", { exact: true }).waitFor();
    await host.call("agents.set", { agent: "global", turns: 1 });
    await page.getByText("Paused because it has used its daily budget of 1 turn.").waitFor();
    await send("Splurge");
    await page.getByText("Your messages are kept").waitFor();
    await button("Show 1 routine reply").waitFor();
    assert.equal(await page.getByText("Still watching.").count(), 0);
    await screenshot("hub-out-of-budget");

    await button("Change budgets").click();
    await page.locator("#turns:focus").fill("lots");
    await button("Save").click();
    await page.getByText('"lots" is not an amount of turns').waitFor();
    await screenshot("hub-budgets");
    await page.getByLabel("Turns", { exact: true }).fill("1k");
    await page.getByLabel("Turns", { exact: true }).press("Enter");
    await page.getByText("it used 3M tokens in an hour").first().waitFor();
    await screenshot("hub-breaker");
    await button("Resume").click();
    await asksFor("overseer.resumeAgent");
    await host.call("agents.resume", commands.at(-1).argument);
    await button("Resume").waitFor({ state: "detached" });
  });
});
