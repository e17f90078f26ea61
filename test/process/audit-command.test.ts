import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { audit } from "../../src/overseer/audit/audit";
import { currentTree } from "../../src/overseer/audit/baseline";
import type { Contract } from "../../src/overseer/audit/contract";
import { runningProcesses } from "../../src/overseer/base/process-table";
import { CLI_PATH } from "../support/daemon";
import { gitRepository } from "../support/git-repository";
import { scratchFolder } from "../support/scratch";

const TOKEN = `glpat-${createHash("sha1").update("audit").digest("hex").slice(0, 26)}`;

describe("overseer audit", () => {
  let repository: ReturnType<typeof gitRepository>;
  before(() => {
    repository = gitRepository({ "src/a.py": "a = 1\n", "package.json": '{"scripts": {"test": "mocha"}}' });
    repository.write({ "src/a.py": "a = 2\n", "my notes.txt": "1\n" });
  });

  function run(...args: string[]) {
    const env = { PATH: process.env.PATH, TMPDIR: scratchFolder() };
    return spawnSync(process.execPath, [CLI_PATH, "audit", ...args], { cwd: repository.root, env, encoding: "utf8" });
  }

  it("says verified only when a command ran, and otherwise suggests some", () => {
    const [bare, checked] = [run(), run("--allowed-files", "--verify-cmd", "true")];
    assert.deepEqual([bare.status, checked.status], [0, 0]);
    assert.match(bare.stdout, /^AUDITED & VERIFIED \(static checks only\)\n.*suggest:\n {3}- npm test\n$/s);
    assert.match(checked.stdout, /^AUDITED & VERIFIED\n\nTree: [0-9a-f]{40}\n/);
  });

  it("prints a rejection notice, and keeps the log without its secrets", () => {
    const command = `seq 20; echo ${TOKEN} >&2; exit 3`;
    const { status, stdout } = run(
      "--worker=w",
      "--domain",
      "d",
      "--allowed-files",
      "x",
      "src/*",
      "--verify-cmd",
      command,
    );
    assert.equal(status, 1);
    assert.match(
      stdout,
      /^REJECTED\n\n\[OVERSEER REJECTION NOTICE\]\nWorker ID: w\nTarget Domain: d\nStatus: REJECTED/,
    );
    assert.match(stdout, /exit code 3.*\n +Evidence: 12\n(.*\n){8} +\[secret removed\]\n/);
    assert.match(stdout, /- File: my notes.txt:1\n +Issue: .*\n +Evidence: .*\n\n2\. Required Remediation:\n {3}- /);
    const log = readFileSync(/Log: (.*)/.exec(stdout)?.[1] ?? "", "utf8");
    assert.match(log, /^1\n2\n/);
    assert.ok(!(stdout + log).includes(TOKEN.slice(6, 14)));
  });

  it("reports a waiver, in SARIF as a suppression", () => {
    const contracts = gitRepository();
    contracts.write({ "c.yaml": "allowed: src/*" });
    const { status, stdout } = run("--contract", join(contracts.root, "c.yaml"), "--allow", "boundary", "--sarif");
    const { version, runs } = JSON.parse(stdout);
    const [{ ruleIndex, suppressions, locations }] = runs[0].results;
    assert.deepEqual([status, version, runs[0].tool.driver.rules[ruleIndex].id], [0, "2.1.0", "boundary"]);
    assert.deepEqual(suppressions, [{ kind: "external", justification: "Waived with --allow." }]);
    assert.equal(locations[0].physicalLocation.artifactLocation.uri, "my%20notes.txt");
  });

  it("exits 2 when it cannot judge", () => {
    const table: [string[], RegExp][] = [
      [["--repo-dir", scratchFolder()], /not in a git repository/],
      [["--base", "nowhere", "--json"], /"nowhere" is not a commit/],
      [["--allow", "nothing"], /no rule "nothing"/],
      [["--base", "--json"], /needs a value/],
    ];
    for (const [args, cause] of table) {
      const { status, stdout, stderr } = run(...args);
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, cause);
    }
  });
});

describe("an audit's commands", () => {
  const verify = (repo: string, contract: Contract, prove = false) =>
    audit({ repo, contract, prove, runCommands: true, logFolder: scratchFolder("logs") });

  it("run only when asked", async () => {
    const verdict = await audit({ repo: gitRepository().root, contract: { verify: ["false"] } });
    assert.deepEqual([verdict.status, verdict.commands], ["static-only", []]);
  });

  it("leave no process behind, whether they end or time out", async () => {
    const { root } = gitRepository();
    const [left] = (await verify(root, { verify: ["sleep 300 & echo $!"] })).commands;
    assert.equal(left?.outcome, "passed");
    assert.ok(!(await runningProcesses()).some(({ pid }) => pid === Number(left?.lastLines)));
    const { findings } = await verify(root, { verify: ["sleep 300 & wait"], timeoutSeconds: 0.05 });
    assert.match(findings[0]?.issue ?? "", /timed out after 0.05 s/);
  });

  it("may add files, and may not alter the tree that was judged", async () => {
    const { root } = gitRepository({ a: "1" });
    const adding = await verify(root, { verify: ["echo 1 > report"] });
    assert.deepEqual([adding.status, adding.treeAfterCommands], ["verified", await currentTree(adding.root)]);
    const { findings } = await verify(root, { verify: ["echo 2 > a"] });
    assert.deepEqual(
      findings.map(({ rule, file }) => [rule, file]),
      [["tree-changed", "a"]],
    );
  });

  it("prove a change in a scratch worktree that has the dependencies", async () => {
    const { root, git, write } = gitRepository({
      ".gitignore": "node_modules\n",
      "packages/own/value": "old\n",
      "tests/check.sh": "cat node_modules/tool/name node_modules/own/value\n",
    });
    write({ "node_modules/tool/name": "tool\n", "packages/own/value": "new\n" });
    write({ "tests/check.sh": "mkdir -p node_modules/.cache/x\ngrep new node_modules/own/value\n" });
    symlinkSync("../packages/own", join(root, "node_modules/own"));
    mkdirSync(join(root, "node_modules/.cache"));
    const { proof, status } = await verify(root, { verify: ["true"], testCommands: ["sh tests/check.sh"] }, true);
    assert.deepEqual([status, proof?.changedTestsOnOldCode.runs[0]?.exitCode], ["verified", 1]);
    assert.equal(proof?.oldTestsOnNewCode.runs[0]?.lastLines, "tool\nnew");
    assert.deepEqual(readdirSync(join(root, "node_modules/.cache")), []);
    assert.equal(git("worktree", "list").split("\n").length, 1);
  });
});
