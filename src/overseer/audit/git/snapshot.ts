import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { readPlainIndex } from "./plain-index";
import { findRepository } from "./repository";
import { fromBytes, runGit, together, tryGit } from "./run";
import { inScratch, type Scratch } from "./scratch";

export const SUBMODULE_MODE = "160000";

// In `ls-files -v`, a small letter is assume-unchanged and S is skip-worktree.
const FLAGGED_ENTRY = /(?:^|\0)([a-zS]) (\d+ \w+ 0\t([^\0]+))/g;
const SUBMODULE_ENTRY = /(?:^|\0). 160000 \w+ \d\t([^\0]+)/g;

/** Brings the scratch index level with the working tree. Returns git's lines on what it had to add or remove. */
export async function stageEverything(scratch: Scratch): Promise<string> {
  const { git, repository } = scratch;
  const add = ["add", "--all", "--verbose"];
  const [added, entries] = await together([tryGit(git, add), entriesIfUnusual(scratch)]);
  // Git complains of a repository that lies untracked inside this one, and fails if that has no commit.
  const nested = added.ok && !added.complaint ? [] : await untrackedRepositories(scratch);
  const hidden = await hiddenEntries(scratch, entries);
  let { output } = added;
  if (hidden.length > 0) await setEntries(scratch, hidden);
  if (hidden.length > 0 || !added.ok) {
    output += await runGit(git, [...add, "--", ".", ...nested.map((path) => `:(exclude,literal)${fromBytes(path)}`)]);
  }

  const links: string[] = [];
  for (const path of [...[...entries.matchAll(SUBMODULE_ENTRY)].map(([, path = ""]) => path), ...nested]) {
    const state = await stateOfSubmodule(join(repository.root, fromBytes(path)), git.signal);
    if (state) links.push(`${SUBMODULE_MODE} ${state} 0\t${path}`);
  }
  if (links.length > 0) await setEntries(scratch, links);
  return output;
}

export async function writeTree({ git }: Scratch): Promise<string> {
  return (await runGit(git, ["write-tree"])).trim();
}

/** The repository's index as `ls-files -v` lists it, or nothing when it has no flagged entry and no submodule. */
async function entriesIfUnusual({ onRealIndex, repository }: Scratch): Promise<string> {
  if (readPlainIndex(join(repository.gitFolder, "index"))) return "";
  return runGit(onRealIndex, ["ls-files", "-z", "-v", "--stage"]);
}

/** Entries made anew have no flags, so git looks at their files again. */
function setEntries({ git }: Scratch, entries: string[]): Promise<string> {
  return runGit(git, ["update-index", "-z", "--index-info"], entries.map((entry) => `${entry}\0`).join(""));
}

/** The entries that git was told not to look at, apart from those that a sparse checkout leaves out. */
async function hiddenEntries({ onRealIndex, repository }: Scratch, entries: string): Promise<string[]> {
  const flagged = [...entries.matchAll(FLAGGED_ENTRY)];
  if (flagged.length === 0) return [];
  const isSparse = (await tryGit(onRealIndex, ["config", "--bool", "core.sparseCheckout"])).output.trim() === "true";
  const isLeftOut = (tag: string, path: string) =>
    isSparse && /s/i.test(tag) && !existsSync(join(repository.root, fromBytes(path)));
  return flagged.flatMap(([, tag = "", entry = "", path = ""]) => (isLeftOut(tag, path) ? [] : [entry]));
}

async function untrackedRepositories({ onRealIndex }: Scratch): Promise<string[]> {
  const paths = (await runGit(onRealIndex, ["ls-files", "-z", "--others", "--exclude-standard"])).split("\0");
  return paths.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
}

/** Its commit, or the hash of its working tree when that holds uncommitted work, so that such work is a change. */
async function stateOfSubmodule(folder: string, signal: AbortSignal | undefined): Promise<string | undefined> {
  if (!existsSync(join(folder, ".git")) || !lstatSync(folder).isDirectory()) return undefined;
  const repository = await findRepository(folder, signal);
  if (repository.root !== folder) return undefined;
  return inScratch(repository, { signal }, async (scratch) => {
    await stageEverything(scratch);
    const [tree, head] = await together([
      writeTree(scratch),
      tryGit(scratch.git, ["rev-parse", "HEAD", "HEAD^{tree}"]),
    ]);
    const [commit, committedTree] = head.output.split("\n");
    return head.ok && tree === committedTree ? commit : tree;
  });
}
