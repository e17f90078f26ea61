import assert from "node:assert/strict";
import { MINUTE_MS } from "../../../src/overseer/base/clock";
import { assertAccessible } from "../../rig/accessibility";
import { eventually } from "../../support/eventually";
import { gate } from "../../support/gate";
import { startScene } from "../scene";

describe("how agents stand in the hub", () => {
  it("tells never started, asleep, paused and needs attention apart, and offers each one's remedy", async () => {
    const { host, page, panel, button, commands, asksFor, inTime, reveal, screenshot } = await startScene("hub");
    const standing = page.locator(".standing");
    await standing.getByText("Never started.").waitFor();
    await button("Start watching").click();
    await asksFor("overseer.startAgent");

    const sleeper = await host.startAgent("Sleeper", (turn) => turn.tool("wake", { in: "3h" }));
    const { backend } = await host.call("agents.get", { agent: "Sleeper" });
    await host.call("agents.create", { name: "Spender", backend, turns: 1, start: true });
    for (const agent of ["Sleeper", "Spender"]) await host.call("agents.send", { agent, text: "Begin" });
    await host.agentIs("Spender", "paused");
    const broken = await host.startAgent("Broken");
    broken.script = () => Promise.reject(new Error("The disk is on fire"));
    await host.call("agents.send", { agent: "Broken", text: "Go on" });
    await host.agentIs("Broken", "failed");
    await host.agentIs("Sleeper", "idle");
    await host.jump(11 * MINUTE_MS);

    reveal({ tab: "Overview" });
    const rows = page.getByRole("list", { name: "Every agent" }).getByRole("listitem");
    await inTime(rows.getByText(/^Asleep until/));
    await eventually(async () => {
      const texts = (await rows.allTextContents()).join("\n");
      const expected = [
        "Broken Needs attention: failed.*Try again now",
        "Spender Paused because it is out of budget.*Change budgets",
        "Sleeper Asleep until \\d.*Wake now",
        "global Never started.*Start watching",
      ];
      assert.match(texts, new RegExp(`^${expected.join("\n")}$`));
    });
    await screenshot("hub-fleet");
    await assertAccessible(panel);

    const turnsBefore = sleeper.turns.length;
    await button("Wake now").click();
    await eventually(() => assert.equal(sleeper.turns.length, turnsBefore + 1));
    await button("Broken").click();
    await standing.getByText(/Needs attention: failed.*It tries again at/s).waitFor();
    await screenshot("hub-needs-attention");
    await button("Try again now").click();
    await eventually(() =>
      assert.deepEqual(commands[1], { name: "overseer.startAgent", argument: { agent: "Broken" } }),
    );
  });

  it("says that it is loading, that a call failed and that the host is lost, and keeps a draft throughout", async () => {
    const { page, button, openTab, interceptCalls, setStatus, reload } = await startScene("hub");
    const box = page.getByRole("textbox", { name: "Message" });
    await page.getByText("No messages yet").waitFor();
    await box.fill("Half a thought");

    let fail: (error: Error) => void;
    const held = new Promise((_, reject) => (fail = reject));
    interceptCalls((name, _input, proceed) => (name === "agents.list" ? held : proceed()));
    await reload();
    await page.getByRole("main").getByText("Loading…").waitFor();
    fail(new Error("The store cannot be read."));
    await page.getByRole("alert").getByText("The store cannot be read.").waitFor();
    interceptCalls((_name, _input, proceed) => proceed());
    await button("Try again").click();
    await page.getByText("No messages yet").waitFor();

    setStatus({ state: "connecting", message: "Connecting to the host…" });
    for (const tab of ["Memory", "Workers", "Reviews", "Settings"]) {
      await openTab(tab);
      await page
        .getByRole("tabpanel", { name: tab })
        .getByText("This will show when the host answers.")
        .first()
        .waitFor();
    }
    setStatus({ state: "connected" });
    await page.getByRole("region", { name: "Check-ins" }).waitFor();
    await openTab("Chat");
    assert.equal(await box.inputValue(), "Half a thought");
  });

  it("shows no other agent's page while a new one is not listed yet, and the first one's once it is deleted", async () => {
    const { host, page, reveal, interceptCalls } = await startScene("hub");
    const title = (name: string) => page.getByRole("heading", { level: 1, name });
    await title("global").waitFor();
    const listing = gate();
    interceptCalls((name, _input, proceed) => (name === "agents.list" ? listing.opened.then(proceed) : proceed()));
    await host.call("agents.create", { name: "Deps" });
    reveal({ agent: "Deps", tab: "Settings" });
    await title("global").waitFor({ state: "detached" });
    listing.open();
    await title("Deps").waitFor();
    await page.getByRole("tab", { name: "Settings", selected: true }).waitFor();
    await host.call("agents.delete", { agent: "Deps" });
    await title("global").waitFor();
  });

  it("folds its list into a button in a narrow panel", async () => {
    const { page, button } = await startScene("hub");
    await page.setViewportSize({ width: 320, height: 600 });
    const fleet = button(/^Fleet Spending/);
    await button("Fleet and agents").click();
    await fleet.click();
    await page.getByRole("heading", { name: "Fleet" }).waitFor();
    await fleet.waitFor({ state: "hidden" });
  });
});
