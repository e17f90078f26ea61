import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { findRepository, withoutOwnFilters } from "../../audit/git/repository";
import { fromBytes, type Git, runGit, tryGit } from "../../audit/git/run";
import { SUBMODULE_MODE } from "../../audit/git/snapshot";
import { OverseerError } from "../../base/errors";
import { realPathOf } from "../../base/paths";
import { copyFolder, NOT_COPIED } from "./copying";
import type { Worktree } from "./worktrees";

export type Place = Pick<Worktree, "source" | "folder" | "branch" | "base" | "isCopy">;

const SETTINGS = ["commit.gpgSign=false", "gc.auto=0", "maintenance.auto=false", "submodule.recurse=false"];
const OUR_IDENTITY = ["user.name=Overseer", "user.email=overseer@localhost"];

let latestTurn: Promise<unknown> = Promise.resolve();

/** Git reads the records of all its worktrees, and dies on one that is half written. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = latestTurn.then(work);
  latestTurn = Promise.allSettled([result]);
  return result;
}

/** A git that runs none of the repository's own programs, since an agent can write them. */
export async function gitIn(folder: string): Promise<Git> {
  const unfiltered = await withoutOwnFilters(await findRepository(folder), { folder });
  return { folder, settings: [...SETTINGS, ...unfiltered] };
}

/** Commits are the person's, or ours if git does not know them. */
export async function withAuthor(git: Git): Promise<Git> {
  const isKnown = (await tryGit(git, ["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"])).ok;
  return { ...git, settings: [...(git.settings ?? []), ...(isKnown ? [] : OUR_IDENTITY)] };
}

export async function commitOf(git: Git, revision: string): Promise<string | undefined> {
  const { ok, output } = await tryGit(git, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${revision}^{commit}`,
  ]);
  return ok ? output.trim() : undefined;
}

/** Makes the folder anew, on its branch if that exists. Returns the commit that the work is compared with. */
export async function makeWorktree(place: Place): Promise<string> {
  const { source, folder, branch, base } = place;
  await discard(place);
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  if (place.isCopy || base === null) {
    await copyFolder(source, folder);
    await runGit({ folder }, ["init", "--quiet", "--template="]);
    // A folder outside git seldom has a .gitignore, and what is installed in it is not the worker's work.
    await mkdir(join(folder, ".git", "info"), { recursive: true });
    await writeFile(join(folder, ".git", "info", "exclude"), NOT_COPIED.join("\n"));
    return save(place, "The folder as it was copied");
  }
  const git = await gitIn(source);
  const start = (await commitOf(git, `refs/heads/${branch}`)) ? [folder, branch] : ["-b", branch, folder, base];
  await addWorktree(git, start);
  return base;
}

export async function addWorktree(git: Git, args: string[]): Promise<void> {
  await inTurn(() => runGit(git, ["worktree", "add", "--quiet", ...args]));
}

/** Only for a folder that holds nobody's work. Ignored files and empty folders stay. */
export async function undoChanges(place: Place): Promise<void> {
  const git = await ownGit(place);
  await runGit(git, ["add", "--all"]);
  await runGit(git, ["reset", "--quiet", "--hard"]);
}

/** Stages everything, and returns its tree. */
export async function stage(place: Place): Promise<string> {
  const git = await ownGit(place);
  await runGit(git, ["add", "--all"]);
  return (await runGit(git, ["write-tree"])).trim();
}

/** Puts a tree, by default the staged one, on the worker's branch, wherever the worker has moved to. */
export async function commit(place: Place, message: string, tree?: string): Promise<string> {
  const git = await ownGit(place);
  await runGit(git, ["symbolic-ref", "HEAD", `refs/heads/${place.branch}`]);
  const staged = (await runGit(git, ["write-tree"])).trim();
  if (tree && tree !== staged) await runGit(git, ["read-tree", tree]);
  const saved = await tryGit(git, ["rev-parse", "--verify", "--quiet", "HEAD^{tree}"]);
  if (saved.output.trim() !== (tree ?? staged) || (await commitOf(git, "MERGE_HEAD"))) {
    await runGit(await withAuthor(git), ["commit", "--quiet", "--no-verify", "--allow-empty", "--message", message]);
  }
  return (await runGit(git, ["rev-parse", "HEAD"])).trim();
}

/** Removes the files that are neither staged nor ignored. */
export async function removeUnstaged(place: Place): Promise<void> {
  await runGit(await ownGit(place), ["clean", "--force", "-d", "--quiet"]);
}

/** Commits whatever the folder holds, and returns that commit. */
export async function save(place: Place, message: string): Promise<string> {
  await stage(place);
  return commit(place, message);
}

/** Throws, saying why, if removing the folder would lose work even though it is `saved`. */
export async function requireRemovable(place: Place, saved: string): Promise<void> {
  const { folder, isCopy, base } = place;
  const refuse = (why: string) => new OverseerError("refused", why);
  if (isCopy && saved !== base) throw refuse("It is a copy, and its changes are nowhere else.");
  if (existsSync(join((await findRepository(folder)).gitFolder, "locked"))) throw refuse("It is locked.");
  const git = await ownGit(place);
  const entries = fromBytes(await runGit(git, ["ls-files", "-z", "-v", "--stage"])).split("\0");
  for (const entry of entries) {
    const [, tag, mode, path = ""] = /^(.) (\d+) .*?\t(.+)/s.exec(entry) ?? [];
    if (mode === SUBMODULE_MODE && existsSync(join(folder, path, ".git")))
      throw refuse(`${path} is a repository of its own.`);
    if (tag && tag !== "H" && existsSync(join(folder, path)))
      throw refuse(`Git was told to overlook changes to ${path}.`);
  }
}

/** Only for a folder that holds nobody's work. Its branch stays. */
export async function discard({ source, folder, isCopy }: Place): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  // Not `prune`, which would also forget the person's worktrees on a disk that is unplugged.
  if (!isCopy) await inTurn(() => tryGit({ folder: source }, ["worktree", "remove", "--force", "--force", folder]));
}

/** With its `.git` gone or replaced, git would act on some other repository. */
async function ownGit({ source, folder, isCopy }: Place): Promise<Git> {
  const [own, origin] = await Promise.all([findRepository(folder), findRepository(isCopy ? folder : source)]);
  const isSame = (one: string, other: string) => realPathOf(one) === realPathOf(other);
  const isOwn = isCopy ? isSame(dirname(own.gitFolder), folder) : !isSame(own.gitFolder, origin.gitFolder);
  if (isOwn && isSame(own.root, folder) && isSame(own.commonFolder, origin.commonFolder)) return gitIn(folder);
  throw new OverseerError("refused", `${folder} is no longer the worktree that was made for it.`);
}
