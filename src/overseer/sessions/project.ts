import { basename, dirname, resolve } from "node:path";

/** The project of a folder: its repository, the same from every worktree, or else the folder itself. */
export async function projectOf(folder: string | undefined): Promise<string | null> {
  if (!folder) return null;
  try {
    const { simpleGit } = await import("simple-git");
    const git = simpleGit({ baseDir: folder, timeout: { block: 2000 } });
    const shared = resolve(folder, await git.revparse(["--git-common-dir"]));
    // A submodule's or a bare repository's folder says nothing of where the files are.
    return basename(shared) === ".git" ? dirname(shared) : resolve(await git.revparse(["--show-toplevel"]));
  } catch {
    return resolve(folder);
  }
}
