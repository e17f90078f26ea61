import { join } from "node:path";
import { messageOf, OverseerError } from "../../base/errors";
import type { ObjectReader } from "./objects";
import { readPlainIndex } from "./plain-index";
import { fromBytes, type Git, runGit, together, tryGit } from "./run";
import type { Scratch } from "./scratch";
import { stageEverything, writeTree } from "./snapshot";
import { compareStaged } from "./staged-tree";

export interface Entry {
  path: string;
  mode: string;
  id: string;
}

export interface Difference {
  before: Entry | undefined;
  after: Entry | undefined;
  /** The working copy is as it was, and the index holds this change for the next commit. */
  onlyStaged?: true;
}

export type Base = { ref: string | undefined } | { baselineTree: string };

/** Looking for edited renames compares every new file with every deleted one. Exact renames are always found. */
const RENAME_CANDIDATES = 400;
const RAW_DIFFERENCE = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|\w)\0([^\0]+)\0/g;

/** What the working tree holds that the base does not, and the hashes of both. `writeTree` stores the new one. */
export async function compare(scratch: Scratch, objects: ObjectReader, base: Base) {
  // Starting a process holds this thread for milliseconds, so the one that takes longest goes first.
  const [added, baseTree] = await together([stageEverything(scratch), treeOf(base, scratch.git, objects)]);
  const index = readPlainIndex(join(scratch.folder, "index"));
  const { tree, differences } =
    (index && (await compareStaged(index, baseTree, objects))) ?? (await compareByGit(scratch, baseTree));
  if ("ref" in base) differences.push(...(await onlyStaged(scratch, baseTree, differences, added)));
  return { baseTree, tree, differences };
}

async function compareByGit(scratch: Scratch, baseTree: string) {
  const [tree, differences] = await together([writeTree(scratch), differencesFrom(baseTree, scratch.git)]);
  return { tree, differences };
}

export function pathsOf({ before, after }: Difference): string[] {
  return [...new Set([after?.path, before?.path])].filter((path) => path !== undefined);
}

async function treeOf(base: Base, git: Git, objects: ObjectReader): Promise<string> {
  if ("baselineTree" in base) {
    const found = await objects.read(base.baselineTree);
    if (found?.type !== "tree") throw new OverseerError("not-found", "The baseline is gone. Take a new one.");
    return found.id;
  }
  const { ref = "HEAD" } = base;
  if (ref === "HEAD") {
    // A repository with no commit is compared with nothing.
    const head = await objects.read("HEAD^{tree}");
    return head?.id ?? (await runGit(git, ["hash-object", "-t", "tree", "--stdin"])).trim();
  }
  const badRef = (cause: string) => new OverseerError("invalid", `The base "${ref}" is not a commit here. ${cause}`);
  const named = await objects.read(ref).catch((error) => Promise.reject(badRef(messageOf(error))));
  // What a base branch gained after the work left it is not the worker's doing.
  const fork = named && (await tryGit(git, ["merge-base", named.id, "HEAD"])).output.trim();
  const tree = named && (await objects.read(`${fork || named.id}^{tree}`));
  if (!tree) throw badRef("Name a branch, a tag or a hash.");
  return tree.id;
}

export async function differencesFrom(baseTree: string, git: Git): Promise<Difference[]> {
  const options = ["--cached", "--raw", "-z", "--no-abbrev", "--ignore-submodules=none", "--ita-invisible-in-index"];
  const raw = await runGit(git, ["diff-index", ...options, "-M", `-l${RENAME_CANDIDATES}`, baseTree, "--"]);
  const entry = (path: string, mode = "", id = "") => (Number(mode) ? { path: fromBytes(path), mode, id } : undefined);
  return [...raw.matchAll(RAW_DIFFERENCE)].map(([, oldMode, newMode, oldId, newId, oldPath, path = ""]) => ({
    before: entry(oldPath ?? path, oldMode, oldId),
    after: entry(path, newMode, newId),
  }));
}

/** A file that differs from the index and not from the base has a staged change that its working copy undoes. */
async function onlyStaged(scratch: Scratch, baseTree: string, known: Difference[], added: string) {
  const seen = new Set(known.flatMap(pathsOf));
  const lines = fromBytes(added).split("\n").filter(Boolean);
  if (lines.every((line) => seen.has(line.replace(/^\w+ '|'$/g, "")))) return [];
  const staged = await differencesFrom(baseTree, scratch.onRealIndex);
  return staged
    .filter((difference) => !pathsOf(difference).some((path) => seen.has(path)))
    .map((difference): Difference => ({ ...difference, onlyStaged: true }));
}
