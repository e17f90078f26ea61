import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { MINUTE_MS } from "../../src/overseer/base/clock";
import { lineageOf } from "../../src/overseer/base/process-table";
import { ACP_CLIS } from "../rig/acp-clis";
import { startScriptedModel } from "../rig/scripted-model";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { startTestHost } from "../support/test-host";

const LIMIT_MS = 80_000;

for (const backend of ["claude"]) {
  describe(`a standing agent on the real ${backend}`, () => {
    it("works in its workspace unasked, asks beyond it, and leaves a job that outlasts its sleep", async () => {
      const cli = ACP_CLIS[backend];
      const [workspace, elsewhere] = [scratchFolder("work"), scratchFolder("elsewhere")];
      const job = cli.shell("setsid nohup sleep 600 >job.log 2>&1 & echo $! >job.pid; sleep 0.2");
      // Codex runs a command outside its own read-only sandbox only when the model asks to.
      if (backend === "codex")
        Object.assign(job.input, { sandbox_permissions: "require_escalated", justification: "A job" });
      const steps = [cli.write(join(workspace, "a.txt")), job, { tool: cli.ourTool("wake"), input: { every: "6h" } }];
      const model = await startScriptedModel(({ lastUserText, lastToolResult }) => {
        if (lastUserText.includes("Go beyond"))
          return lastToolResult ? "Refused." : cli.write(join(elsewhere, "b.txt"));
        return steps.shift() ?? "Begun.";
      });
      const host = await startTestHost({ env: (await cli.prepare({ modelUrl: model.url, folders: [] })).wholeEnv });
      const agent = () => host.call("agents.get", { agent: "bot" });
      const isIdle = () =>
        eventually(async () => {
          const { state, detail, today } = await agent();
          assert.deepEqual([state, detail, await host.inbox(), today.turns > 0], ["idle", null, [], true]);
        }, LIMIT_MS);
      try {
        const settings = { backend, workspace, permissions: "worktree", job: "Keep watch" };
        await host.call("agents.create", { name: "bot", start: true, ...settings });
        await isIdle();
        assert.equal(readFileSync(join(workspace, "a.txt"), "utf8"), "new\n");
        assert.equal((await host.call("wakes.list", { agent: "bot" })).items[0].kind, "repeat");
        const pid = Number(readFileSync(join(workspace, "job.pid"), "utf8"));

        await host.call("agents.send", { agent: "bot", text: "Go beyond" });
        const card = await eventually(async () => (await host.inbox())[0].id, LIMIT_MS);
        assert.ok(
          model.requests.at(-1).lastUserText.includes(`by pid:\n\`\`\`data\n${pid} sleep 600\n\`\`\``),
          model.requests.at(-1).lastUserText,
        );
        await host.call("inbox.dismiss", { card });
        await isIdle();

        await host.jump(11 * MINUTE_MS);
        await eventually(async () => assert.equal((await agent()).condition, "asleep"));
        await eventually(() => assert.deepEqual(processesIn(workspace), [pid]));
        await host.call("agents.archive", { agent: "bot" });
        await eventually(async () => assert.deepEqual(await lineageOf(pid), []));
      } finally {
        await host.stop();
        await model.stop();
      }
    });
  });
}

function processesIn(folder: string): number[] {
  return readdirSync("/proc").flatMap((entry) => {
    try {
      return /^\d+$/.test(entry) && readlinkSync(`/proc/${entry}/cwd`) === folder ? Number(entry) : [];
    } catch {
      return [];
    }
  });
}
