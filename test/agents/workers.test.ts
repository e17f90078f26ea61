import assert from "node:assert/strict";
import { ACP_CLIS } from "../rig/acp-clis";
import { startScriptedModel } from "../rig/scripted-model";
import { CLI_PATH } from "../support/daemon";
import { eventually } from "../support/eventually";
import { gitRepository } from "../support/git-repository";
import { startTestHost } from "../support/test-host";

const LIMIT_MS = 90_000;

for (const backend of ["claude", "codex"]) {
  describe(`a worker on the real ${backend}`, () => {
    it("writes in its worktree unasked, has its port, and repairs its rejected work in the same conversation", async () => {
      const cli = ACP_CLIS[backend];
      const repository = gitRepository({ "src/a.txt": "a\n", "role.md": `backend: ${backend}\nBe brief.\n` });
      const done = { tool: cli.ourTool("done"), input: { result: "All is well." } };
      const escalated = backend === "codex" && { sandbox_permissions: "require_escalated", justification: "It writes" };
      const shell = (line: string) => ({ ...cli.shell(line), input: { ...cli.shell(line).input, ...escalated } });
      const steps = { first: [], second: [shell("rm stray.txt && echo $PORT > src/port.txt"), done] };
      const model = await startScriptedModel(({ lastUserText }) => {
        return steps[lastUserText.includes("REJECTION NOTICE") ? "second" : "first"].shift() ?? "Over.";
      });
      const env = (await cli.prepare({ modelUrl: model.url, folders: [] })).wholeEnv;
      const host = await startTestHost({ env, cliPath: CLI_PATH });
      try {
        const parent = await host.startAgent("ann", undefined, { workspace: repository.root, permissions: "worktree" });
        await host.call("agents.send", { agent: "ann", text: "Split it." });
        await host.agentIs("ann", "idle");
        const contract = { job: "Note the port.", allowedFiles: ["src/*"], verify: "grep -x $PORT src/port.txt" };
        const { text } = await parent.turns[0].tool("spawn", { ...contract, roleFile: "role.md" });
        const { folder, branch } = JSON.parse(text);
        steps.first.push(cli.write(`${folder}/stray.txt`), done);
        const worker = await eventually(async () => {
          const [latest] = (await host.call("workers.list", {})).items;
          assert.deepEqual([latest.state, latest.result, await host.inbox()], ["done", "All is well.", []]);
          return latest;
        }, LIMIT_MS);
        assert.deepEqual([worker.backend, worker.rounds, worker.audit.status], [backend, 2, "verified"]);
        assert.equal(repository.git("show", `${branch}:src/port.txt`), String(worker.port));
        assert.equal(model.requests.length, 6);
        const { messages, lastUserText } = model.requests.at(-1);
        assert.match(lastUserText, /File: stray\.txt:1/);
        assert.ok(messages.some(({ role, text }) => role === "tool" && text.includes("is then audited")));
      } finally {
        await host.stop();
        await model.stop();
      }
    });
  });
}
