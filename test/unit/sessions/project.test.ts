import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { projectOf } from "../../../src/overseer/sessions/project";
import { scratchFolder } from "../../support/scratch";
import { startTestHost } from "../../support/test-host";

describe("projects", () => {
  const root = scratchFolder();
  const at = (path: string) => join(root, path);
  const settings = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"];
  const git = (folder: string, ...args: string[]) =>
    execFileSync("git", [...settings.flatMap((each) => ["-c", each]), ...args], {
      cwd: at(folder),
      env: { PATH: process.env.PATH, HOME: root },
      stdio: "pipe",
    });

  before(() => {
    for (const folder of ["app/src", "plain"]) mkdirSync(at(folder), { recursive: true });
    git("app", "init");
    git("app", "commit", "--allow-empty", "-m", "First");
    git("app", "worktree", "add", at("app-fix"));
    git(".", "clone", "--bare", "app", "lib.git");
    git("lib.git", "worktree", "add", at("lib-one"));
    git("app", "submodule", "add", at("lib.git"), "vendor");
    git("app/vendor", "worktree", "add", at("vendor-fix"));
    symlinkSync(at("app/src"), at("link"), "junction");
  });

  for (const [name, folder, project] of [
    ["a subfolder", "app/src", "app"],
    ["a worktree", "app-fix", "app"],
    ["a link into a repository", "link", "app"],
    ["a bare repository's worktree", "lib-one", "lib.git"],
    ["a submodule", "app/vendor", "app/vendor"],
    ["a submodule's worktree", "vendor-fix", "app/vendor"],
    ["a folder outside git", "plain", "plain"],
    ["a folder that is gone", "gone", "gone"],
  ]) {
    it(`finds the project of ${name}`, async () => assert.equal(await projectOf(at(folder)), at(project)));
  }

  it("puts the cards of two worktrees in one project", async () => {
    const host = await startTestHost();
    await host.call("tasks.ended", { name: "build", source: "npm", folder: at("app"), exitCode: 1, output: "" });
    const client = await host.mcp("Builder", { "overseer-folder": encodeURIComponent(at("app-fix")) });
    await client.use("ask", { question: "Tabs?" });
    assert.deepEqual(
      (await host.inbox()).map((card) => card.project),
      [at("app"), at("app")],
    );
  });
});
