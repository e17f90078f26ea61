import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fromBytes, type Git, runGit, tryGit } from "../../audit/git/run";
import { OverseerError } from "../../base/errors";
import { homePaths } from "../../base/home";
import { addWorktree, discard, gitIn, type Place, save, withAuthor } from "../../workers/worktrees/git";
import type { Crew } from "../crew";
import { gitLine } from "./branches";

/** A verified change: all that lies between two commits. */
export interface Part {
  base: string;
  commit: string;
  message: string;
}

export function scratchOf(home: string, crew: Crew, use: "lead" | "integration"): Place {
  const folder = join(homePaths(home).worktrees(crew.id), use);
  return { source: crew.checkout, folder, branch: crew.branch, base: null, isCopy: false };
}

/** Makes a worktree anew, on no branch. */
export async function checkOut(place: Place, at: string): Promise<Git> {
  await discard(place);
  await mkdir(dirname(place.folder), { recursive: true, mode: 0o700 });
  await addWorktree(await gitIn(place.source), ["--detach", place.folder, at]);
  return withAuthor(await gitIn(place.folder));
}

/** Applies a part to the files and the index, and returns the files in conflict. What its worker did on the way stays behind. */
async function apply(git: Git, part: Part): Promise<string[]> {
  const whole = await gitLine(git, ["commit-tree", `${part.commit}^{tree}`, "-p", part.base, "-m", part.message]);
  const picked = await tryGit(git, ["-c", "rerere.enabled=false", "cherry-pick", "--no-commit", whole]);
  const unmerged = fromBytes(await runGit(git, ["diff-files", "-z", "--name-only", "--diff-filter=U"]));
  if (!picked.ok && !unmerged) throw new OverseerError("refused", `git cherry-pick failed: ${picked.complaint}`);
  return [...new Set(unmerged.split("\0").filter(Boolean))];
}

/** One commit for each part, in order, up to the first conflict. `commits` begins with the base. */
export async function combine(place: Place, base: string, parts: Part[]) {
  const git = await checkOut(place, base);
  const commits = [base];
  for (const part of parts) {
    const conflicts = await apply(git, part);
    if (conflicts.length > 0) return { commits, conflicts };
    await runGit(git, ["commit", "--quiet", "--no-verify", "--allow-empty", "--message", part.message]);
    commits.push(await gitLine(git, ["rev-parse", "HEAD"]));
  }
  return { commits, conflicts: [] };
}

/** Puts a worker's part on top of other work in its own worktree, with any conflict marked. Its branch loses no commit. */
export async function takeIn(place: Place, others: string, part: Part): Promise<void> {
  const saved = await save(place, "Save work before taking in the other parts");
  const git = await withAuthor(await gitIn(place.folder));
  const parents = ["-p", saved, "-p", others];
  const start = await gitLine(git, ["commit-tree", `${others}^{tree}`, ...parents, "-m", "Take in the other parts"]);
  await runGit(git, ["reset", "--quiet", "--hard", start]);
  await apply(git, part);
  // A worker in a sandbox cannot write the index, so it is left nothing to resolve there.
  await runGit(git, ["reset", "--quiet"]);
}

/** All or nothing. Models miscount a hunk's lines, but recounting misreads a sound patch of several files. */
export async function applyPatch(folder: string, patch: string) {
  const [git, bytes] = [await gitIn(folder), Buffer.from(patch.replace(/\n?$/, "\n")).toString("latin1")];
  const asWritten = await tryGit(git, ["apply", "--whitespace=nowarn"], bytes);
  return asWritten.ok ? asWritten : tryGit(git, ["apply", "--whitespace=nowarn", "--recount"], bytes);
}
