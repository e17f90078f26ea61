import { type Contract, isPathBan } from "./contract";
import { ENGINE_RULES } from "./engine-rules";
import { type Difference, pathsOf } from "./git/differences";
import { globMatcher } from "./globs";
import type { Finding } from "./verdict";

const NAMED_GLOBS = 8;

/** Judges both ends of every change, whatever the file holds. */
export function outsideBoundary(
  differences: Difference[],
  { allowedFiles = [], forbiddenFiles = [], forbidden = [] }: Contract,
  firstChangedLine: (path: string) => number,
): Finding[] {
  const isAllowed = allowedFiles.length > 0 ? globMatcher(allowedFiles) : () => true;
  const isForbidden = globMatcher([...forbiddenFiles, ...forbidden.filter(isPathBan)]);
  const allowed = allowedFiles.slice(0, NAMED_GLOBS).join(", ") + (allowedFiles.length > NAMED_GLOBS ? ", …" : "");
  return differences.flatMap((difference) =>
    pathsOf(difference)
      .filter((path) => isForbidden(path) || !isAllowed(path))
      .map((path) => ({
        rule: ENGINE_RULES.boundary.id,
        file: path,
        line: firstChangedLine(path),
        issue: isForbidden(path) ? "The contract forbids changing this file." : "This file is outside the contract.",
        evidence: `${whatHappened(difference)}${isAllowed(path) ? "" : ` Allowed: ${allowed}`}`,
        remedy: ENGINE_RULES.boundary.remedy,
      })),
  );
}

function whatHappened({ before, after }: Difference): string {
  if (!before) return "It was added.";
  if (!after) return "It was deleted.";
  if (before.path !== after.path) return `${before.path} was renamed to ${after.path}.`;
  return before.id === after.id ? `Its mode went from ${before.mode} to ${after.mode}.` : "It was changed.";
}
