import assert from "node:assert/strict";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { policyAllows } from "../../../src/overseer/sessions/permission-policy";
import { scratchFolder } from "../../support/scratch";
import { startTestHost } from "../../support/test-host";

describe("the permission policy", () => {
  const [folder, ownFolder, elsewhere] = ["work", "own", "elsewhere"].map((name) => scratchFolder(name));
  mkdirSync(join(elsewhere, "deep"));
  symlinkSync(join(elsewhere, "deep"), join(folder, "link"), "junction");
  symlinkSync(join(elsewhere, "unmade"), join(folder, "dangling"), "junction");
  const edit = (...paths: string[]) => ({ kind: "edit", paths });
  const run = (command: string, ...paths: string[]) => ({ kind: "execute", command, paths });

  for (const [least, what, deed] of [
    ["ask", "an edit of its own notes", edit(join(ownFolder, "skills/new/SKILL.md"))],
    ["worktree", "an edit in the workspace", edit(join(folder, "src/new.ts"), "b.ts")],
    ["worktree", "a command there", run("npm test -- --grep 'a b' 2>/dev/null && git diff main..HEAD", folder)],
    ["worktree", "a command in a named shell", run(`/bin/bash -lc 'cat ${folder}/a.txt'`)],
    ["all", "a hidden file of its own folder", edit(join(ownFolder, ".gemini/settings.json"))],
    ["all", "an edit that is partly outside", edit("a.ts", join(elsewhere, "b.ts"))],
    ["all", "an edit through a link", edit("link/a.ts")],
    ["all", "an edit above a link", edit("link/../a.ts")],
    ["all", "an edit through a link to nothing yet", edit("dangling")],
    ["all", "an edit of git's hooks", edit(".git/hooks/pre-commit")],
    ["all", "an edit that names no file", edit()],
    ["all", "a command that runs elsewhere", run("ls", elsewhere)],
    ["all", "a fetch", { kind: "fetch" }],
    ...["git push", "rm -r ../x", "cat ~/.netrc", 'rm "$HOME/x"', "cd; ls", "npm i -g x", `cp a ${elsewhere}`].map(
      (command) => ["all", command, run(command)],
    ),
  ]) {
    it(`allows ${what} from "${least}" on`, () => {
      const allowing = ["ask", "worktree", "all"].find((permissions) =>
        policyAllows({ permissions, folder, ownFolder }, deed),
      );
      assert.equal(allowing, least);
    });
  }

  it("knows a worker's port, and no other variable", () => {
    const allows = (command: string, env?: Record<string, string>) =>
      policyAllows({ permissions: "worktree", folder, env }, { kind: "execute", command });
    const env = { PORT: "20001" };
    assert.deepEqual(
      [allows("serve -p $PORT", env), allows("serve -p $PORT"), allows("ls $PORTS", env)],
      [true, false, false],
    );
  });

  it("follows the fleet's default, runs the agent in its workspace, and tightens in the middle of a turn", async () => {
    const host = await startTestHost();
    await host.call("settings.set", { key: "permissions", value: "worktree" });
    const outcomes: string[] = [];
    const agent = await host.startAgent(
      "builder",
      async (turn) => {
        const test = () => turn.askPermission("Bash", { command: "npm test" }, { kind: "execute" });
        outcomes.push(await test());
        await host.call("agents.set", { agent: "builder", permissions: "ask" });
        outcomes.push(await test());
      },
      { workspace: folder },
    );
    await host.call("agents.send", { agent: "builder", text: "Test it" });
    await host.agentIs("builder", "needs-permission");
    assert.deepEqual([outcomes, agent.processes[0].cwd], [["allow"], folder]);
  });

  it("refuses a workspace that is not a folder, and never makes one that has gone", async () => {
    const host = await startTestHost();
    const create = (workspace: string) => host.call("agents.create", { name: "a", workspace });
    await assert.rejects(create("code/app"), /workspace: must be a whole path/);
    await assert.rejects(create(join(folder, "none")), /workspace: there is no folder/);
    const workspace = scratchFolder("going");
    await host.startAgent("builder", undefined, { workspace });
    await host.call("agents.stop", { agent: "builder" });
    rmSync(workspace, { recursive: true });
    await host.call("agents.start", { agent: "builder" });
    assert.match((await host.agentIs("builder", "failed")).detail, /workspace .* is gone/);
  });
});
