import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { OverseerError } from "../../base/errors";
import { fromBytes, type Git, tryGit } from "./run";

export interface Repository {
  root: string;
  /** Holds the index. A linked worktree has its own. */
  gitFolder: string;
  /** Holds the objects and the settings. */
  commonFolder: string;
}

const STANDARD_LFS = /^git-lfs (clean -- %f|smudge (--skip )?-- %f|filter-process( --skip)?)$/;

export async function findRepository(folder: string, signal?: AbortSignal): Promise<Repository> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new OverseerError("not-found", `${folder} is not a folder.`);
  }
  const real = realpathSync.native(folder);
  // The usual case needs no process. If this is no repository after all, the first git to run says so.
  const plain = join(real, ".git");
  if (existsSync(join(plain, "objects")) && existsSync(join(plain, "HEAD"))) {
    return { root: real, gitFolder: plain, commonFolder: plain };
  }
  const { ok, output, complaint } = await tryGit({ folder: real, signal }, [
    "rev-parse",
    "--show-toplevel",
    "--git-dir",
    "--git-common-dir",
  ]);
  const [root, gitFolder, commonFolder] = fromBytes(output).split("\n");
  if (!ok || !root || !gitFolder || !commonFolder) {
    const cause = /not a git repository/.test(complaint) ? "" : ` ${complaint}`;
    throw new OverseerError("not-found", `${folder} is not in a git repository's working tree.${cause}`);
  }
  return { root: resolve(root), gitFolder: resolve(real, gitFolder), commonFolder: resolve(real, commonFolder) };
}

/** Settings that switch off the filters that the repository itself defines. The person's own and Git LFS stay. */
export async function withoutOwnFilters(repository: Repository, git: Git): Promise<string[]> {
  const files = [join(repository.commonFolder, "config"), join(repository.gitFolder, "config.worktree")];
  if (!files.some((file) => existsSync(file) && /\[\s*(filter|include)/i.test(readFileSync(file, "latin1")))) return [];
  const { output } = await tryGit(git, ["config", "-z", "--show-scope", "--get-regexp", "^filter\\."]);
  const definitions = fromBytes(output).matchAll(
    /(?:local|worktree)\0(filter\..*)\.(?:clean|smudge|process)\n([^\0]*)/g,
  );
  return [...definitions].flatMap(([, filter = "", command = ""]) => {
    if (STANDARD_LFS.test(command)) return [];
    if (filter.includes("=")) throw new OverseerError("refused", `The git setting ${filter} cannot be switched off.`);
    return ["clean=", "smudge=", "process=", "required=false"].map((setting) => `${filter}.${setting}`);
  });
}

/** From the root, with forward slashes. Nothing for a path outside it. */
export function pathWithin(root: string, path: string): string | undefined {
  const parts = relative(root, path).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/");
}
