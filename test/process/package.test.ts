import assert from "node:assert/strict";
import { cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { npm, REPOSITORY, run } from "../../scripts/commands.mjs";
import { IS_BROAD } from "../support/breadth";
import { scratchHome } from "../support/daemon";
import { gitRepository } from "../support/git-repository";
import { scratchFolder } from "../support/scratch";

/** The sources with no build, since packing builds and other tests are using this checkout's. */
async function copyOfSources() {
  const copy = scratchFolder("sources");
  const files = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ":!test"]);
  for (const file of files.split("\0").filter((file) => file && existsSync(join(REPOSITORY, file))))
    cpSync(join(REPOSITORY, file), join(copy, file));
  return copy;
}

async function assertWorksOnceInstalled(source: string, sources: string) {
  const prefix = scratchFolder("global");
  await npm(["install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", source], { cwd: prefix });
  rmSync(sources, { recursive: true });
  const cliPath = join(prefix, "bin", "overseer");
  const cli = scratchHome({ env: { PATH: process.env.PATH } });
  try {
    await cli.startDaemon({ cliPath });
    await cli.run(["alert", "Installed"], { cliPath });
    assert.equal(
      JSON.parse(await run(cliPath, ["inbox", "--json"], { cwd: prefix, env: cli.env }))[0].title,
      "Installed",
    );
    const { root, write } = gitRepository({ "a.test.ts": "it('adds', () => assert(sum(1, 1) === 2));\n" });
    write({ "a.test.ts": "it.skip('adds', () => assert(sum(1, 1) === 2));\n" });
    const { code, stdout } = await cli.run(["audit"], { cliPath, cwd: root });
    assert.deepEqual([code, stdout.includes("This test is skipped")], [1, true]);
  } finally {
    await cli.stop();
  }
}

describe("the command, outside the checkout", function () {
  this.timeout(300_000);

  it("hosts and audits when installed from `npm pack`", async () => {
    const sources = await copyOfSources();
    symlinkSync(join(REPOSITORY, "node_modules"), join(sources, "node_modules"));
    const tarball = (await npm(["pack", "--silent"], { cwd: sources })).trim();
    await assertWorksOnceInstalled(join(sources, tarball), sources);
  });

  if (IS_BROAD)
    it("hosts and audits when installed from a git URL", async () => {
      const { root } = gitRepository({}, await copyOfSources());
      await assertWorksOnceInstalled(`git+${pathToFileURL(root)}`, root);
    });
});
