import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { MINUTE_MS } from "../../src/overseer/base/clock";
import { lineageOf } from "../../src/overseer/base/process-table";
import { ACP_CLIS } from "../rig/acp-clis";
import { startScriptedModel } from "../rig/scripted-model";
import { broadly } from "../support/breadth";
import { eventually } from "../support/eventually";
import { scratchFolder } from "../support/scratch";
import { startTestHost } from "../support/test-host";

const LIMIT_MS = 60_000;

for (const backend of broadly(["claude"], ["gemini"])) {
  describe(`a standing agent on the real ${backend}`, () => {
    it("works in its workspace unasked, asks beyond it, and leaves a job that outlasts its sleep", async () => {
      const cli = ACP_CLIS[backend];
      const [workspace, elsewhere] = [scratchFolder("work"), scratchFolder("elsewhere")];
      // Codex runs a command outside its own read-only sandbox only when the model asks to.
      const escalated = backend === "codex" && { sandbox_permissions: "require_escalated", justification: "It writes" };
      const shell = (line: string) => ({ ...cli.shell(line), input: { ...cli.shell(line).input, ...escalated } });
      const steps = [
        cli.write(join(workspace, "a.txt")),
        shell("setsid nohup sleep 600 >job.log 2>&1 & echo $! >job.pid; sleep 0.2"),
        { tool: cli.ourTool("wake"), input: { every: "6h" } },
      ];
      const model = await startScriptedModel(({ lastUserText, lastToolResult }) => {
        if (lastUserText.includes("Go beyond")) return lastToolResult ? "Refused." : shell(`touch ${elsewhere}/b.txt`);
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
        await host.call("agents.create", { name: "bot", ...settings });
        const ownFile = join((await host.call("agents.folder", { agent: "bot" })).path, "plan.md");
        steps.push(cli.write(ownFile));
        await host.call("agents.start", { agent: "bot" });
        await isIdle();
        for (const file of [join(workspace, "a.txt"), ownFile]) assert.equal(readFileSync(file, "utf8"), "new\n");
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
