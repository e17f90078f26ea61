import { copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { type Repository, withoutOwnFilters } from "./repository";
import { type Git, gitEnvironment } from "./run";

/** A git that reads the repository, and writes only to an index and an object folder of its own. */
export interface Scratch {
  repository: Repository;
  folder: string;
  git: Git;
  /** The same git on the repository's own index, for commands that only read it. */
  onRealIndex: Git;
}

export interface ScratchOptions {
  /** Keeps new objects here, and not in the scratch folder. */
  keepObjectsIn?: string | undefined;
  alsoReadObjectsIn?: string | undefined;
  signal?: AbortSignal | undefined;
}

export async function inScratch<Result>(
  repository: Repository,
  { keepObjectsIn, alsoReadObjectsIn, signal }: ScratchOptions,
  work: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const folder = resolve(mkdtempSync(join(tmpdir(), "overseer-audit-")));
  try {
    const objects = keepObjectsIn ?? join(folder, "objects");
    mkdirSync(objects, { recursive: true, mode: 0o700 });
    copyIndex(join(repository.gitFolder, "index"), join(folder, "index"));
    const alternates = [join(repository.commonFolder, "objects"), ...(alsoReadObjectsIn ? [alsoReadObjectsIn] : [])];
    const env = {
      ...gitEnvironment(),
      GIT_WORK_TREE: repository.root,
      GIT_OBJECT_DIRECTORY: objects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates.map((path) => `"${path.replace(/["\\]/g, "\\$&")}"`).join(delimiter),
    };
    const plain = { folder: repository.root, env, signal };
    const settings = [`lfs.storage=${join(folder, "lfs")}`, ...(await withoutOwnFilters(repository, plain))];
    const git = {
      ...plain,
      settings: [...settings, "core.sparseCheckout=false"],
      env: { ...env, GIT_INDEX_FILE: join(folder, "index") },
    };
    return await work({ repository, folder, git, onRealIndex: { ...plain, settings } });
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function copyIndex(from: string, to: string): void {
  const stat = statSync(from, { throwIfNoEntry: false });
  if (!stat) return;
  copyFileSync(from, to);
  // Git rereads the files that are as new as the index. A later date would hide an edit made in that second.
  utimesSync(to, stat.atime, Math.floor(stat.mtimeMs / 1000));
}
