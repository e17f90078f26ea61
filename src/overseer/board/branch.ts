import { readdir, readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";

const read = (path: string) => readFile(path, "utf8").catch(() => undefined);

/**
 * The branch that is checked out in a folder, or the short commit when there is none. It reads git's own files, since
 * a live board asks too often to start a process. A repository whose refs are in a reftable gives null.
 */
export async function branchAt(folder: string): Promise<string | null> {
  const head = (await headAt(folder))?.trim() ?? "";
  if (/^[0-9a-f]{40,64}$/.test(head)) return head.slice(0, 7);
  const branch = /^ref: refs\/heads\/(.+)$/.exec(head)?.[1];
  return branch && branch !== ".invalid" ? oneLine(branch, LIMITS.name) : null;
}

/** For a session whose project is known and whose folder is not. With linked worktrees, it could be in any. */
export async function onlyBranchOf(project: string): Promise<string | null> {
  const linked = await readdir(join(project, ".git", "worktrees")).catch(() => []);
  return linked.length === 0 ? branchAt(project) : null;
}

async function headAt(folder: string): Promise<string | undefined> {
  const head = await read(join(folder, ".git", "HEAD"));
  if (head !== undefined) return head;
  // In a linked worktree or a submodule, `.git` is a file that names the real folder.
  const linked = /^gitdir: (.+)/.exec((await read(join(folder, ".git"))) ?? "")?.[1];
  if (linked) return read(join(resolve(folder, linked.trim()), "HEAD"));
  return dirname(folder) === folder ? undefined : headAt(dirname(folder));
}
