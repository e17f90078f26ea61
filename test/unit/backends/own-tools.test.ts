import assert from "node:assert/strict";
import { eventually } from "../../support/eventually";
import { startTestHost } from "../../support/test-host";

describe("a custom backend that asks before every tool", () => {
  it("is allowed the tools that we serve it, and raises a card for any other", async () => {
    const host = await startTestHost();
    let ours: string;
    await host.startOverseer(async (turn) => {
      ours = await turn.askPermission("mcp__overseer__send", { text: "Hello" });
      await turn.askPermission("mcp__overseer__unknown", { text: "Hello" });
    });
    await host.call("agents.send", { agent: "global", text: "Go" });
    await eventually(async () =>
      assert.deepEqual(
        [ours, (await host.inbox()).map(({ title }) => title)],
        ["allow", ["Allow mcp__overseer__unknown?"]],
      ),
    );
  });
});
