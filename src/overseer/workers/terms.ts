import { fill } from "../base/text";
import inWorktree from "./prompts/worktree.md";
import type { Worktree } from "./worktrees/worktrees";

/** A writing worker's part of its briefing. */
export function jobInWorktree(
  job: string,
  worktree: Pick<Worktree, "folder" | "source" | "isCopy" | "contract">,
): string {
  const { folder, source, isCopy, contract } = worktree;
  const sections = Object.entries({
    "You may change only these files (`*` crosses folders)": contract.allowedFiles,
    "You must not change": contract.forbiddenFiles,
    "Your work must meet": contract.acceptance,
    Forbidden: contract.forbidden,
    "These commands must pass, so run them first": contract.verify,
  });
  const terms = sections.flatMap(([heading, lines = []]) =>
    lines.length > 0 ? [`${heading}:`, ...lines.map((line) => `- ${line}`)].join("\n") : [],
  );
  const origin = `${isCopy ? "a copy" : "a git worktree"} of ${source}`;
  return fill(inWorktree, { job, folder, origin, terms: terms.join("\n\n") });
}
