import assert from "node:assert/strict";
import { chmodSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { differencesFrom } from "../../../src/overseer/audit/git/differences";
import { openObjects } from "../../../src/overseer/audit/git/objects";
import { readPlainIndex } from "../../../src/overseer/audit/git/plain-index";
import { compareStaged } from "../../../src/overseer/audit/git/staged-tree";
import { runs } from "../../support/fuzz";
import { gitRepository } from "../../support/git-repository";

// A folder sorts as if a slash followed its name, so it lies between these files.
const PATHS = ["a-", "a.b", "a/a/a", "a/a/b", "a/a0", "a/b/é", "a0", "b c/d", "b c/e\nf", "z/z/z/z", "é/a"];
const FILES = Object.fromEntries(PATHS.map((path) => [path, path]));

async function bothAnswers({ root, git }, base = "HEAD") {
  const baseTree = git("rev-parse", `${base}^{tree}`);
  const objects = openObjects({ folder: root });
  const ours = await compareStaged(readPlainIndex(join(root, ".git", "index")), baseTree, objects);
  await objects.close();
  return {
    ours,
    gits: async () => ({ differences: await differencesFrom(baseTree, { folder: root }), tree: git("write-tree") }),
  };
}

describe("comparing an index with a tree, without git", () => {
  it("gives git's hash and git's differences, whichever folders git still knows", async () => {
    const repository = gitRepository(FILES);
    const { root, git, write } = repository;
    const edit = fc.record({ path: fc.constantFrom(...PATHS), to: fc.constantFrom("text", "link", "program", "none") });
    let compared = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 4 }), fc.boolean(), async (edits, isAdding) => {
        for (const { path, to } of edits) {
          const file = join(root, isAdding && to === "none" ? `${path}-new/file` : path);
          rmSync(file, { force: true });
          mkdirSync(dirname(file), { recursive: true });
          if (to === "link") symlinkSync("a0", file);
          else if (to !== "none" || isAdding) write({ [file.slice(root.length)]: `edition ${compared}` });
          if (to === "program") chmodSync(file, 0o755);
        }
        git("add", "--all");
        const { ours, gits } = await bothAnswers(repository);
        const expected = await gits();
        const isMixed = ["before", "after"].every((side) => expected.differences.some((each) => !each[side]));
        const isRenamed = expected.differences.some(
          ({ before, after }) => before && after && before.path !== after.path,
        );
        assert.deepEqual(ours, isMixed || isRenamed ? undefined : expected);
        if (ours) compared++;
        if (!ours || isAdding) git("commit", "--quiet", "--allow-empty", "--message", "Next");
      }),
      runs(20),
    );
    assert.ok(compared >= 10);
  });

  it("knows the empty tree", async () => {
    const repository = gitRepository(FILES);
    repository.git("rm", "-r", "--quiet", ".");
    const { ours, gits } = await bothAnswers(repository);
    assert.deepEqual(ours, await gits());
    assert.equal(ours.differences.length, PATHS.length);
  });

  it("leaves a file that became a folder, a base with a submodule, and a conflict to git", async () => {
    const repository = gitRepository(FILES);
    const { git, write, commit } = repository;
    write({ a0: null });
    commit({ "a0/inside": "a0" });
    assert.equal((await bothAnswers(repository, "HEAD~")).ours, undefined);

    git("update-index", "--add", "--cacheinfo", `160000,${git("rev-parse", "HEAD")},library`);
    git("commit", "--quiet", "--message", "Submodule");
    git("rm", "--cached", "library");
    assert.equal((await bothAnswers(repository)).ours, undefined);

    commit({ "a-": "ours" });
    git("checkout", "--quiet", "HEAD~2");
    commit({ "a-": "theirs" });
    assert.throws(() => git("merge", "main"));
    assert.equal((await bothAnswers(repository)).ours, undefined);
  });
});
