import assert from "node:assert/strict";
import { prepareClaude } from "../rig/claude";
import { startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { startTestHost } from "../support/test-host";

const PATIENCE_MS = 60_000;
const agent = "global";

describe("a copy and a reviewer on the real Claude ACP agent", () => {
  let model: Awaited<ReturnType<typeof startScriptedModel>>;
  after(() => model?.stop());

  it("each end with a result, and the reviewer runs on the cheapest model", async () => {
    const findings = [{ title: "It never checks", evidence: "No deed shows a check.", topic: "no checks" }];
    model = await startScriptedModel(({ system, lastToolResult }) => {
      const isReviewer = system.includes("You review the work of global");
      if (!isReviewer && !system.includes("a one-off copy of the agent global")) return "Noted.";
      if (lastToolResult?.text.includes("End your turn")) return "Finished.";
      if (isReviewer && !lastToolResult) return { tool: "mcp__overseer__findings", input: { findings } };
      return { tool: "mcp__overseer__done", input: { result: "Read it all." } };
    });
    const { wholeEnv } = await prepareClaude({ modelUrl: model.url, folders: [] });
    const host = await startTestHost({ env: wholeEnv });
    await host.call("agents.set", { agent, job: "Watch the queue." });
    await host.call("agents.start", { agent });
    await host.call("copies.create", { agent });
    await host.call("reviews.start", { agent });

    await eventually(async () => {
      assert.equal((await host.call("copies.list", { agent })).items[0].result, "Read it all.");
      const [round] = (await host.call("reviews.list", { agent })).items;
      assert.equal(round.findings[0]?.task?.detail, "No deed shows a check.");
      assert.match(round.model, /haiku/);
    }, PATIENCE_MS);
  });
});
