import type { ChangedFile, Flaw, Rule, Version } from "../../src/overseer/audit/rule";
import { free, parse } from "../../src/overseer/audit/syntax/parse";

export interface AuditCase {
  before?: Record<string, string>;
  /** Only what changed. Null deletes a file. */
  after: Record<string, string | null>;
  /** The new path of each renamed file, by its old one. */
  renames?: Record<string, string>;
  /** Paths that the contract lists by name. */
  named?: string[];
  forbidsApiBreakage?: boolean;
}

/** Runs one rule on a change that is held in memory. */
export async function check(rule: Rule, given: AuditCase): Promise<Flaw[]> {
  const { before = {}, after, renames = {}, named = [], forbidsApiBreakage = false } = given;
  const parsed: Version[] = [];
  const versionOf = async (path: string, text: string | null | undefined, earlier?: Version) => {
    if (typeof text !== "string") return undefined;
    const syntax = await parse(path, text, earlier);
    parsed.push({ path, text, ...(syntax && { syntax }) });
    return parsed.at(-1);
  };
  const files: ChangedFile[] = [];
  for (const [path, text] of Object.entries(after)) {
    const oldPath = Object.keys(renames).find((old) => renames[old] === path) ?? path;
    if (path in renames || before[path] === text) continue;
    const old = await versionOf(oldPath, before[oldPath]);
    files.push({ before: old, after: await versionOf(path, text, old) });
  }
  const isChanged = (path: string) => files.some((file) => file.before?.path === path || file.after?.path === path);
  try {
    return await rule.check({
      files,
      contractNames: (path) => named.includes(path),
      forbidsApiBreakage,
      unchanged: async (path) => (isChanged(path) ? undefined : versionOf(path, before[path])),
    });
  } finally {
    for (const version of parsed) free(version.syntax);
  }
}
