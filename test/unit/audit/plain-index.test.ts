import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { currentTree } from "../../../src/overseer/audit/baseline";
import { plainIndex } from "../../../src/overseer/audit/git/plain-index";
import { gitRepository } from "../../support/git-repository";

// Every length of padding comes before the last entry.
const NAMES = ["a", "bb", "ccc", "dddd", "e/e/e", "ffffff", "ggggggg", "hhhhhhé", "last"];
const FILES = Object.fromEntries(NAMES.map((name) => [name, name]));
const ASSUME = "update-index --assume-unchanged last";

const indexOf = (root: string) => readFileSync(join(root, ".git", "index"));

describe("an index that the audit need not ask git about", () => {
  it("holds only files and links, and is whole", () => {
    const { root, commit } = gitRepository(FILES);
    symlinkSync("a", join(root, "link"));
    commit();
    const index = indexOf(root);
    assert.ok(plainIndex(index));
    for (let length = 0; length < index.indexOf("TREE"); length++) {
      assert.equal(plainIndex(index.subarray(0, length)), undefined);
    }
  });

  it("has no submodule", () => {
    const { root, git } = gitRepository(FILES);
    git("update-index", "--add", "--cacheinfo", `160000,${git("rev-parse", "HEAD")},library`);
    assert.equal(plainIndex(indexOf(root)), undefined);
  });

  const hidings: Record<string, [format: string, ...commands: string[]]> = {
    "assume-unchanged": ["sha1", ASSUME],
    "skip-worktree": ["sha1", "update-index --skip-worktree last"],
    "a flag in a split index": ["sha1", ASSUME, "update-index --split-index"],
    "a flag in version 4": ["sha1", ASSUME, "update-index --index-version 4"],
    "a flag with SHA-256": ["sha256", ASSUME],
  };
  for (const [name, [format, ...commands]] of Object.entries(hidings)) {
    it(`is not one where ${name} hides an edit`, async () => {
      const { root, git, write } = gitRepository();
      rmSync(join(root, ".git"), { recursive: true });
      git("init", "--quiet", "--template=", `--object-format=${format}`);
      write(FILES);
      for (const command of ["add --all", ...commands]) git(...command.split(" "));
      write({ last: "edited" });
      assert.equal(plainIndex(indexOf(root)), undefined);

      const seen = await currentTree(root);
      rmSync(join(root, ".git", "index"));
      git("add", "--all");
      assert.equal(seen, git("write-tree"));
    });
  }
});
