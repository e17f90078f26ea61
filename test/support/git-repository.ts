import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { environmentOutsideGit } from "../../src/overseer/audit/git/run";
import { scratchFolder } from "./scratch";

export type Files = Record<string, string | Buffer | null>;

/** A real repository in a scratch folder. Given files, it has them as its first commit. */
export function gitRepository(files?: Files, root = scratchFolder("repository")) {
  const env = { ...environmentOutsideGit(), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const settings = ["user.name=Test", "user.email=test@example.com", "maintenance.auto=false", "gc.auto=0"];
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", root, ...settings.flatMap((setting) => ["-c", setting]), ...args], {
      env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();

  /** Null deletes a file. */
  function write(changes: Files) {
    for (const [path, content] of Object.entries(changes)) {
      const file = join(root, path);
      mkdirSync(dirname(file), { recursive: true });
      if (content === null) rmSync(file, { recursive: true });
      else writeFileSync(file, content);
    }
  }

  function commit(changes: Files = {}) {
    write(changes);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", "Change");
  }

  mkdirSync(root, { recursive: true });
  git("init", "--quiet", "--template=", "--initial-branch=main");
  if (files) commit(files);
  return { root, git, write, commit };
}
