import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ACP_CLIS } from "../rig/acp-clis";
import { startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { startTestHost } from "../support/test-host";

const LIMIT_MS = 90_000;

for (const backend of ["claude", "codex"]) {
  describe(`a message to a standing agent on the real ${backend}`, () => {
    it("lets its command finish, is answered, and the work then carries on", async () => {
      const cli = ACP_CLIS[backend];
      const workspace = scratchFolder("work");
      const command = cli.shell("touch began; until [ -e go ]; do sleep 0.05; done; touch ended");
      if (backend === "codex")
        Object.assign(command.input, { sandbox_permissions: "require_escalated", justification: "It writes" });
      const model = await startScriptedModel(({ lastUserText, lastToolResult }) => {
        if (lastUserText.includes("Carry on with it")) return "Refactored.";
        if (lastUserText.includes("How far?")) return "Halfway.";
        // Only an interruption ends this turn.
        return lastToolResult ? new Promise(() => {}) : command;
      });
      const host = await startTestHost({ env: (await cli.prepare({ modelUrl: model.url, folders: [] })).wholeEnv });
      try {
        await host.call("agents.create", { name: "bot", backend, workspace, permissions: "all", start: true });
        await host.call("agents.send", { agent: "bot", text: "Refactor" });
        await eventually(() => assert.ok(existsSync(join(workspace, "began"))), LIMIT_MS);
        await host.call("agents.send", { agent: "bot", text: "How far?" });
        writeFileSync(join(workspace, "go"), "");
        await eventually(async () => {
          const { items } = await host.call("agents.messages", { agent: "bot" });
          assert.deepEqual(items.map(({ text }) => text).reverse(), [
            "Refactor",
            "How far?",
            "Halfway.",
            "Refactored.",
          ]);
        }, LIMIT_MS);
        assert.ok(existsSync(join(workspace, "ended")));
      } finally {
        await host.stop();
        await model.stop();
      }
    });
  });
}
