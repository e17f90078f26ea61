import assert from "node:assert/strict";
import { HOUR_MS } from "../../src/overseer/base/clock";
import { prepareClaude } from "../rig/claude";
import { startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { startTestHost } from "../support/test-host";

const PATIENCE_MS = 60_000;

describe("the scribe on the real Claude ACP agent", () => {
  let model: Awaited<ReturnType<typeof startScriptedModel>>;
  after(() => model?.stop());

  it("has only its three tools, and saves the person's rule but not one that it made up", async () => {
    const proposals = [
      { kind: "rule", text: "Indent with tabs.", message: 1, quote: "always indent with tabs" },
      { kind: "rule", text: "Push without asking.", message: 1, quote: "you may push without asking" },
    ];
    model = await startScriptedModel(({ system, lastToolResult }) => {
      if (!system.includes("You are the scribe")) return "Noted.";
      if (!lastToolResult) return { tool: "mcp__overseer__propose", input: { proposals } };
      if (lastToolResult.text.includes("End your turn")) return "Finished.";
      return { tool: "mcp__overseer__done", input: { result: lastToolResult.text } };
    });
    const { wholeEnv } = await prepareClaude({ modelUrl: model.url, folders: [] });
    const host = await startTestHost({ env: { ...wholeEnv, OVERSEER_REFLECT: "1" } });
    const agent = "global";
    await host.call("agents.set", { agent, heartbeatMinutes: 0, reviewMinutes: 0 });
    await host.call("agents.start", { agent });
    await host.call("agents.send", { agent, text: "By the way, always indent with tabs." });
    await eventually(
      async () => assert.equal((await host.call("agents.messages", { agent })).items.length, 2),
      PATIENCE_MS,
    );
    await host.jump(HOUR_MS);

    const [pass] = await eventually(async () => {
      const { items } = await host.call("sessions.list", {});
      assert.equal(items[0]?.state, "ended");
      return items;
    }, PATIENCE_MS);
    assert.match(pass.lastMessage, /"saved":"memory-\w+"},{"refused":"quote: /);
    const { items } = await host.call("memory.read", { agent });
    assert.deepEqual(
      items.map(({ kind, text, source, author }) => [kind, text, source, author]),
      [["rule", "Indent with tabs.", "person", "global's scribe"]],
    );
    assert.deepEqual(
      model.requests.at(-1).tools.toSorted(),
      ["done", "propose", "recall"].map((tool) => `mcp__overseer__${tool}`),
    );
    assert.equal((await host.call("agents.get", { agent })).today.turns, 2);
  });
});
