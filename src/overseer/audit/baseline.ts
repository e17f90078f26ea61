import { join, resolve } from "node:path";
import { OverseerError } from "../base/errors";
import { findRepository, pathWithin, type Repository } from "./git/repository";
import { inScratch, type ScratchOptions } from "./git/scratch";
import { stageEverything, writeTree } from "./git/snapshot";
import type { Baseline } from "./verdict";

/**
 * Records a working tree as it is now, uncommitted and untracked work included, to audit against later.
 * The folder gets only what the repository lacks. Baselines may share one, and deleting it discards them.
 */
export async function takeBaseline(request: { repo: string; folder: string; signal?: AbortSignal }): Promise<Baseline> {
  const repository = await findRepository(request.repo, request.signal);
  const folder = resolve(request.folder);
  if (pathWithin(repository.root, folder) !== undefined) {
    throw new OverseerError("invalid", `A baseline must be kept outside the repository, and ${folder} is inside it.`);
  }
  return { folder, tree: await hashOf(repository, { keepObjectsIn: objectsOf({ folder }), signal: request.signal }) };
}

export function objectsOf({ folder }: Pick<Baseline, "folder">): string {
  return join(folder, "objects");
}

/** The hash that git would give the working tree if all of it were committed. */
export async function currentTree(repo: string, signal?: AbortSignal): Promise<string> {
  return hashOf(await findRepository(repo, signal), { signal });
}

function hashOf(repository: Repository, options: ScratchOptions): Promise<string> {
  return inScratch(repository, options, async (scratch) => {
    await stageEverything(scratch);
    return writeTree(scratch);
  });
}
