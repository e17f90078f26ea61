import { realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { OverseerError } from "../base/errors";
import { oneLine } from "../base/text";

/** The project of a folder: its repository, the same from every worktree and through every link, or else the folder. */
export async function projectOf(folder: string | undefined): Promise<string | null> {
  if (!folder) return null;
  const real = await realpath(folder).catch(() => resolve(folder));
  const shared = await pathFromGit(real, "--git-common-dir");
  if (!shared) return real;
  if (basename(shared) === ".git" || basename(shared) === ".bare") return dirname(shared);
  // A submodule's git folder knows where its files are. A bare repository has none, and stands for itself.
  return (await pathFromGit(shared, "--show-toplevel")) ?? shared;
}

/** The project of a folder that somebody named. */
export async function requireProject(folder: string): Promise<string> {
  const isFolder = isAbsolute(folder) && (await stat(folder).catch(() => undefined))?.isDirectory();
  if (isFolder) return (await projectOf(folder)) ?? folder;
  throw new OverseerError("invalid", `project: there is no folder "${oneLine(folder, 200)}". Give its full path.`);
}

async function pathFromGit(folder: string, option: string): Promise<string | undefined> {
  try {
    const { simpleGit } = await import("simple-git");
    const path = await simpleGit({ baseDir: folder, timeout: { block: 2000 } }).revparse([option]);
    return await realpath(resolve(folder, path));
  } catch {
    return undefined;
  }
}
