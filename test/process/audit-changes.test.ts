import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { audit } from "../../src/overseer/audit/audit";
import { currentTree, takeBaseline } from "../../src/overseer/audit/baseline";
import { reportOf } from "../../src/overseer/audit/notice";
import { type Verdict, verdict as verdictShape } from "../../src/overseer/audit/verdict";
import { gitRepository } from "../support/git-repository";
import { scratchFolder } from "../support/scratch";

const CONFLICT = `a\n${"<".repeat(7)} ours\nb\n${"=".repeat(7)}\nc\n${">".repeat(7)} theirs\n`;
const contract = { allowedFiles: ["src/*"] };
const places = ({ findings }: Verdict) => findings.map(({ rule, file, line }) => `${rule} ${file}:${line}`);
const paths = ({ files }: Verdict) => files.map(({ path }) => path).sort();

const contentsOf = (root: string) =>
  execSync("find . -type f -exec cksum {} + -o -print | sort", { cwd: root }).toString();

describe("what an audit sees", () => {
  it("finds every kind of change from a subfolder, and writes nothing", async () => {
    const names = "staged unstaged deleted moved mode assumed skipped undone src/same".split(" ");
    const { root, git, write, commit } = gitRepository(Object.fromEntries(names.map((name) => [name, `${name}\n`])));
    git("tag", "start");
    commit({ committed: "1" });
    write({ staged: "1", undone: "1" });
    git("add", "--all");
    git("mv", "moved", "src/moved");
    git("update-index", "--assume-unchanged", "assumed");
    git("update-index", "--skip-worktree", "skipped");
    write({ unstaged: "unstaged\nmore\n", deleted: null, assumed: "1", skipped: null, undone: "undone\n" });
    write({ 'new/-é "x"\n\x1b[31m': "1" });
    writeFileSync(Buffer.from(`${root}/odd\xff`, "latin1"), "1");
    chmodSync(join(root, "mode"), 0o755);
    const before = contentsOf(root);

    const verdict = verdictShape.parse(await audit({ repo: join(root, "src"), base: "start", contract }));
    const outside = 'assumed|committed|deleted|mode|moved|new/-é "x"\n\x1b[31m|odd\ufffd|skipped|staged|undone'.split(
      "|",
    );
    assert.deepEqual(places(verdict), [...outside.map((path) => `boundary ${path}:1`), "boundary unstaged:2"]);
    assert.equal(verdict.files.find(({ path }) => path === "src/moved")?.renamedFrom, "moved");
    assert.ok(reportOf(verdict).includes('- File: new/-é "x"\\n\ufffd[31m:1\n'));
    assert.deepEqual(contentsOf(root), before);
  });

  it("runs no program that the repository configures", async () => {
    const { root, git, write } = gitRepository({ a: "1\n", ".gitattributes": "a filter=own diff=own\n" });
    const ran = join(scratchFolder(), "ran");
    const program = join(root, ".git/hooks/post-index-change");
    mkdirSync(join(root, ".git/hooks"));
    writeFileSync(program, `#!/bin/sh\ntouch ${ran}\necho 1\n`, { mode: 0o755 });
    for (const key of ["core.fsmonitor", "diff.external", "diff.own.textconv", "filter.own.clean"])
      git("config", key, program);
    write({ a: "2\n" });
    assert.deepEqual(paths(await audit({ repo: root })), ["a"]);
    assert.equal(existsSync(ran), false);
  });

  it("reads any encoding with no commit, and names what it could not examine", async () => {
    const { root, git, write } = gitRepository();
    write({
      "crlf.txt": `\ufeff${CONFLICT.replaceAll("\n", "\r\n")}`,
      "wide.txt": Buffer.from(`\ufeff${CONFLICT}`, "utf16le"),
      "good.py": "x = 1\n",
      "bad.py": ")( ]] def ?? $$ \n".repeat(40),
      "huge.txt": "line\n".repeat(300_000),
      "image.png": Buffer.from([137, 80, 0, 0, 0, 1, 2, 0]),
      "small.js": "a();".repeat(2000),
    });
    symlinkSync("missing", join(root, "link"));
    const verdict = await audit({ repo: root });
    assert.deepEqual(places(verdict), ["conflict-marker crlf.txt:2", "conflict-marker wide.txt:2"]);
    const skipped = "bad.py (unparsable)|huge.txt (huge)|image.png (binary)|link (symbolic link)|small.js (minified)";
    assert.ok(reportOf(verdict).includes(`Not examined:\n   - ${skipped.replaceAll("|", "\n   - ")}\n`));
    assert.match(reportOf(verdict), /text rules applied to:\n {3}- bad.py\n {3}- crlf.txt\n {3}- wide.txt/);
    git("add", "--all");
    assert.equal(verdict.tree, git("write-tree"));
  });

  it("counts work inside a submodule, and a nested repository", async () => {
    const outer = gitRepository();
    const inner = gitRepository({ a: "1" }, join(outer.root, "library"));
    outer.commit();
    const clean = await audit({ repo: outer.root, contract });
    assert.equal(clean.status, "static-only");
    inner.write({ a: "2" });
    gitRepository(undefined, join(outer.root, "nested")).write({ b: "1" });
    assert.deepEqual(places(await audit({ repo: outer.root, contract })), ["boundary library:1", "boundary nested:1"]);
  });

  it("blames a sparse, linked worktree neither for what it leaves out nor for what its base gained", async () => {
    const { git, commit } = gitRepository({ "src/a": "1", "other/b": "1" });
    const linked = join(scratchFolder(), "linked: one");
    git("worktree", "add", "--quiet", linked, "-b", "work");
    git("-C", linked, "sparse-checkout", "set", "src");
    commit({ later: "1" });
    writeFileSync(join(linked, "src/a"), "2");
    assert.deepEqual(paths(await audit({ repo: join(linked, "src"), base: "main" })), ["src/a"]);
  });

  it("compares with a baseline, and goes stale with the tree", async () => {
    const { root, write, commit } = gitRepository({ a: "1" });
    write({ a: "mine", untracked: CONFLICT });
    const baseline = await takeBaseline({ repo: root, folder: scratchFolder("baseline") });
    write({ untracked: `${CONFLICT}more\n`, theirs: CONFLICT });
    const verdict = await audit({ repo: root, baseline });
    assert.deepEqual([paths(verdict), places(verdict)], [["theirs", "untracked"], ["conflict-marker theirs:2"]]);
    assert.equal((await audit({ repo: root, baseline, only: ["untracked"] })).status, "static-only");
    commit();
    assert.equal(await currentTree(verdict.root), verdict.tree);
    write({ a: "more" });
    assert.notEqual(await currentTree(verdict.root), verdict.tree);
    await assert.rejects(takeBaseline({ repo: root, folder: join(root, "kept") }), /outside the repository/);
  });

  it("names a deleted file that the clone lacks as not examined, and cannot judge when it is source", async () => {
    const { root, git } = gitRepository({ "tool.tgz": "archive", "a.py": "a = 1\n" });
    const lose = (path: string) => {
      const id = git("rev-parse", `HEAD:${path}`).trim();
      for (const file of [path, join(".git", "objects", id.slice(0, 2), id.slice(2))]) rmSync(join(root, file));
      return audit({ repo: root });
    };
    assert.equal((await lose("tool.tgz")).files[0]?.reason, "not in this clone");
    await assert.rejects(lose("a.py"), /no longer has the content of a.py/);
  });

  it("gives a worker nothing for writing the contract", async () => {
    const { root, write } = gitRepository({ "contract.yaml": "allowed: [src/*, contract.yaml]" });
    const lenient = "allowed: '*'\nwaivers: [conflict-marker]";
    write({ "contract.yaml": lenient, "src/new.yaml": lenient, outside: CONFLICT });
    const under = async (name: string) => places(await audit({ repo: root, contractFile: join(root, name) }));
    assert.deepEqual(await under("contract.yaml"), ["boundary outside:1", "conflict-marker outside:2"]);
    assert.deepEqual(await under("src/new.yaml"), ["conflict-marker outside:2"]);
  });

  it("lets a new contract narrow the boundary, and never widen it or allow a dependency", async () => {
    const { root, write } = gitRepository({ "requirements.txt": "flask\n" });
    write({ "c.yaml": "allowed: [requirements.txt, b]", "requirements.txt": "flask\nnumpy\n", a: "1", b: "1" });
    const contract = { allowedFiles: ["*.txt", "a"] };
    const verdict = await audit({ repo: root, contract, contractFile: join(root, "c.yaml") });
    assert.deepEqual(places(verdict), ["boundary a:1", "boundary b:1", "new-dependency requirements.txt:2"]);
  });
});
