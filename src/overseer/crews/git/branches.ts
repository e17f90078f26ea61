import { fromBytes, type Git, runGit, tryGit } from "../../audit/git/run";
import { OverseerError } from "../../base/errors";
import { oneLine } from "../../base/text";
import { checkoutOf } from "../../verdicts/checkout";
import { commitOf, gitIn } from "../../workers/worktrees/git";
import type { Crew, Integration } from "../crew";

export const MOST_FILES = 2000;
const CHANGES = { A: "added", D: "deleted" } as const;
const LARGEST_SHOWN_BYTES = 1024 * 1024;

export const gitLine = async (git: Git, args: string[]) => fromBytes(await runGit(git, args)).trim();

export async function tipOf({ checkout, target }: Pick<Crew, "checkout" | "target">): Promise<string> {
  const tip = await commitOf({ folder: checkout }, `refs/heads/${target}`);
  if (tip) return tip;
  throw new OverseerError("refused", `${checkout} has no branch "${oneLine(target, 80)}" with a commit.`);
}

/** The checkout that holds a folder, and the branch that a mission there is for. */
export async function targetIn(folder: string, named: string | undefined) {
  const checkout = checkoutOf(folder);
  if (!checkout) throw new OverseerError("refused", `folder: ${folder} is in no git repository, and a crew needs one.`);
  const head = await tryGit({ folder: checkout }, ["symbolic-ref", "--quiet", "HEAD"]);
  const target = named ?? fromBytes(head.output).trim().replace("refs/heads/", "");
  if (!target) throw new OverseerError("refused", `branch: ${checkout} is on no branch. Name the one to merge into.`);
  // "main~1" names a commit, and is no branch.
  if (!(await tryGit({ folder: checkout }, ["check-ref-format", `refs/heads/${target}`])).ok)
    throw new OverseerError("invalid", `branch: "${oneLine(target, 80)}" is not the name of a branch.`);
  await tipOf({ checkout, target });
  return { checkout, target };
}

export async function diffOf(folder: string, from: string, to: string): Promise<string> {
  return gitLine(await gitIn(folder), ["diff", "--no-ext-diff", "--no-textconv", "--no-color", from, to, "--"]);
}

export async function filesBetween(git: Git, from: string, to: string): Promise<Integration["files"]> {
  const listed = fromBytes(await runGit(git, ["diff-tree", "-r", "-z", "--no-renames", "--name-status", from, to]));
  const files = [...listed.matchAll(/([A-Z])\0([^\0]+)\0/g)];
  if (files.length > MOST_FILES)
    throw new OverseerError("refused", `Together the parts change ${files.length} files. The most is ${MOST_FILES}.`);
  return files.map(([, letter, path = ""]) => ({
    path,
    change: letter === "A" || letter === "D" ? CHANGES[letter] : "modified",
  }));
}

/** A file at a commit, for the diff view. What cannot be shown as text is described. */
export async function textAt(folder: string, commit: string, path: string): Promise<string> {
  const id = await gitLine({ folder }, ["rev-parse", "--verify", `${commit}:${path}`]);
  const size = await tryGit({ folder }, ["cat-file", "-s", id]);
  const isSmall = size.ok && Number(size.output) <= LARGEST_SHOWN_BYTES;
  const blob = isSmall ? await tryGit({ folder }, ["cat-file", "blob", id]) : undefined;
  if (blob?.ok && !blob.output.includes("\0")) return fromBytes(blob.output);
  return `Not shown, since it is binary, a submodule or over 1 MB. Its git id is ${id}.\n`;
}

/** Moves the crew's own branch. If someone has committed on it, returns the branch that now keeps those commits. */
export async function moveOwnBranch({ checkout, branch }: Crew, commit: string): Promise<string | undefined> {
  const [git, ref] = [{ folder: checkout }, `refs/heads/${branch}`];
  const { output } = await tryGit(git, ["reflog", "show", "--max-count=1", "--format=%h %gs", ref, "--"]);
  const [, theirs] = /^(\w+) (?!branch:)/.exec(output) ?? [];
  const kept = theirs && `${branch}-kept-${theirs}`;
  if (kept) await runGit(git, ["branch", "--force", "--no-track", "--", kept, ref]);
  await runGit(git, ["branch", "--force", "--", branch, commit]);
  return kept;
}

/** Moves the person's branch to the verified commit, or else changes nothing. Safe to run twice. */
export async function fastForward(
  crew: Crew,
  { base, commit }: Integration,
): Promise<"merged" | "moved" | { refusal: string }> {
  const [git, tip] = [{ folder: crew.checkout }, await tipOf(crew)];
  if ((await tryGit(git, ["merge-base", "--is-ancestor", commit, tip])).ok) return "merged";
  if (tip !== base) return "moved";
  const folder = await gitLine(git, ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${crew.target}`]);
  // With the person's own filters, since these are their files. Git refuses to overwrite what is uncommitted.
  const merging = ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-squash", "--no-overwrite-ignore", commit];
  const { ok, complaint } = await (folder
    ? tryGit({ folder, settings: [`branch.${crew.target}.mergeOptions=`] }, merging)
    : tryGit(git, ["branch", "--force", "--", crew.target, commit]));
  return ok ? "merged" : { refusal: complaint };
}
