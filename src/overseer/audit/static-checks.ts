import { messageOf, OverseerError } from "../base/errors";
import { outsideBoundary } from "./boundary";
import { type Contract, isApiBan } from "./contract";
import { type Difference, pathsOf } from "./git/differences";
import type { ObjectReader } from "./git/objects";
import { nameMatcher } from "./globs";
import { withoutQuotedSecrets } from "./quoted-secrets";
import type { Change, ChangedFile, Rule, Version } from "./rule";
import { RULES } from "./rules/catalog";
import type { AuditedFile, Finding } from "./verdict";
import { type Examined, openVersions } from "./versions";

interface Subject {
  objects: ObjectReader;
  baseTree: string;
  differences: Difference[];
  contract: Contract;
  /** A second boundary, which a change must keep to as well. */
  onlyWithin: string[] | undefined;
  signal: AbortSignal | undefined;
}

/** Runs the boundary and every rule of the catalog. */
export async function checkStatically({ objects, baseTree, differences, contract, onlyWithin, signal }: Subject) {
  const versions = openVersions(objects, signal);
  try {
    const examined = await versions.changed(differences);
    const files = examined.flatMap(({ file }) => file ?? []);
    const changedPaths = new Set(differences.flatMap(pathsOf));
    const unchanged = new Map<string, Promise<Version | undefined>>();
    const change: Change = {
      files,
      contractNames: nameMatcher(contract.allowedFiles ?? []),
      forbidsApiBreakage: (contract.forbidden ?? []).some(isApiBan),
      async unchanged(path) {
        if (!changedPaths.has(path) && !unchanged.has(path)) unchanged.set(path, versions.inTree(baseTree, path));
        return unchanged.get(path);
      },
    };
    const byPath = new Map(files.map((file) => [file.after?.path, file]));
    const outside = [contract, { allowedFiles: onlyWithin }].flatMap((boundary) =>
      outsideBoundary(differences, boundary, (path) => firstChangedLine(byPath.get(path))),
    );
    let found: Finding[] = [];
    for (const rule of RULES) {
      signal?.throwIfAborted();
      found = found.concat(await findingsOf(rule, change));
    }
    const findings = [...outside, ...(await withoutQuotedSecrets(found, files))];
    return { findings, files: differences.map((difference, at) => describe(difference, examined[at])) };
  } finally {
    versions.release();
  }
}

async function findingsOf(rule: Rule, change: Change): Promise<Finding[]> {
  try {
    return (await rule.check(change)).map((flaw) => ({ rule: rule.id, ...flaw, remedy: rule.remedy }));
  } catch (error) {
    // A rule that did not finish has cleared nothing.
    throw new OverseerError("internal", `The rule ${rule.id} could not finish: ${messageOf(error)}`, { cause: error });
  }
}

function describe({ before, after }: Difference, how: Examined | undefined): AuditedFile {
  const renamedFrom = before && after && before.path !== after.path ? before.path : null;
  const kept = renamedFrom ? "renamed" : "modified";
  return {
    path: (after ?? before)?.path ?? "",
    change: before && after ? kept : after ? "added" : "deleted",
    renamedFrom,
    examined: how?.examined ?? "none",
    reason: how?.reason ?? null,
  };
}

function firstChangedLine(file: ChangedFile | undefined): number {
  if (!file?.before || !file.after) return 1;
  const old = file.before.text.split("\n");
  return Math.max(1, file.after.text.split("\n").findIndex((line, at) => line !== old[at]) + 1);
}
