import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { findRepository } from "../../audit/git/repository";
import { fromBytes, type Git, gitEnvironment, runGit, tryGit } from "../../audit/git/run";
import { inScratch } from "../../audit/git/scratch";
import { stageEverything, writeTree } from "../../audit/git/snapshot";
import { type Comparison, type ComparisonRequest, pairsOf } from "./comparison";

const IDENTITY = ["user.name=Overseer", "user.email=overseer@localhost", "user.useConfigOnly=false"];
const SHA_256_LENGTH = 64;

type Snapshot = Awaited<ReturnType<typeof snapshotOf>>;

/**
 * Merges each pair of working trees as they are now, in a bare repository of our own. So nothing is written in the
 * real one, and none of its hooks or merge drivers runs.
 */
export async function compareCheckouts(request: ComparisonRequest, signal: AbortSignal): Promise<Comparison> {
  const folder = resolve(mkdtempSync(join(tmpdir(), "overseer-merge-")));
  try {
    const snapshots: Snapshot[] = [];
    for (const checkout of request.checkouts) {
      // One that was deleted must not hide the others' collisions.
      const snapshot = await snapshotOf(checkout, join(folder, "objects"), signal).catch(() => undefined);
      if (snapshot) snapshots.push(snapshot);
    }
    const found: Comparison = { checkouts: [], pairs: [] };
    if (!snapshots[0]) return found;
    const format = snapshots[0].tree.length === SHA_256_LENGTH ? ["--object-format=sha256"] : [];
    await runGit({ folder, signal }, ["init", "--quiet", "--bare", "--template=", ...format]);
    const alternates = new Set([...snapshots.map(({ objects }) => objects), ...request.objectFolders]);
    writeFileSync(join(folder, "objects", "info", "alternates"), [...alternates].join("\n"));
    const git: Git = { folder, signal, settings: IDENTITY, env: { ...gitEnvironment(), GIT_DIR: folder } };
    for (const { root, starts, head, tree } of snapshots) {
      const changedSince: Record<string, string[]> = {};
      for (const start of starts) changedSince[start] = await differences(git, start, tree).catch(() => []);
      const committed = head ?? (await runGit(git, ["mktree"])).trim();
      found.checkouts.push({ root, changedSince, uncommitted: await differences(git, committed, tree) });
    }
    for (const [one, other] of pairsOf(snapshots)) found.pairs.push(...(await comparePair(git, one, other)));
    return found;
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function snapshotOf(checkout: ComparisonRequest["checkouts"][number], objects: string, signal: AbortSignal) {
  const repository = await findRepository(checkout.root, signal);
  return inScratch(repository, { keepObjectsIn: objects, signal }, async (scratch) => {
    await stageEverything(scratch);
    const { ok, output } = await tryGit(scratch.git, ["rev-parse", "--verify", "--quiet", "HEAD"]);
    const [head, tree] = [ok ? output.trim() : undefined, await writeTree(scratch)];
    return { ...checkout, head, tree, objects: join(repository.commonFolder, "objects") };
  });
}

async function differences(git: Git, from: string, to: string): Promise<string[]> {
  const names = await runGit(git, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to]);
  return fromBytes(names).split("\0").filter(Boolean);
}

/** Empty when they share no history. */
async function comparePair(git: Git, one: Snapshot, other: Snapshot): Promise<Comparison["pairs"]> {
  if (!one.head || !other.head) return [];
  const parting = await tryGit({ folder: one.root, signal: git.signal }, ["merge-base", one.head, other.head]);
  if (!parting.ok) return [];
  const base = `${parting.output.trim()}^{tree}`;
  const [ours, theirs] = [await differences(git, base, one.tree), await differences(git, base, other.tree)];
  if (ours.length === 0 || theirs.length === 0) return [];
  const [differing, isTheirs] = [new Set(await differences(git, one.tree, other.tree)), new Set(theirs)];
  const sides = [
    { root: one.root, changed: ours },
    { root: other.root, changed: theirs },
  ];
  const shared = ours.filter((path) => isTheirs.has(path) && differing.has(path));
  return [{ sides, shared, conflicts: await conflictsOf(git, base, one, other) }];
}

/** The commits are made anew, since a shallow clone's history cannot be walked from outside it. */
async function conflictsOf(git: Git, base: string, one: Snapshot, other: Snapshot): Promise<string[]> {
  const commit = async (tree: string, ...parent: string[]) =>
    (await runGit(git, ["commit-tree", "--no-gpg-sign", "-m", "Trial", ...parent, tree])).trim();
  const parent = ["-p", await commit(base)];
  const tips = [await commit(one.tree, ...parent), await commit(other.tree, ...parent)];
  const settings = [`core.attributesFile=${join(one.root, ".gitattributes")}`];
  const merge = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ...tips];
  // A git before 2.38 cannot do this, and prints nothing.
  const [_tree, ...names] = fromBytes((await tryGit({ ...git, settings }, merge)).output).split("\0");
  // A file that is in a folder's way is named after its side.
  return [...new Set(names.filter(Boolean).map((name) => name.replace(/~[0-9a-f]{40,64}$/, "")))];
}
