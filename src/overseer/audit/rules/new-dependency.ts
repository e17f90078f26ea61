import { isSample } from "../config/check-files";
import { dependenciesOf } from "../config/dependencies";
import { lineOf } from "../config/entry";
import type { Flaw, Rule } from "../rule";

/** A dependency that any changed manifest had before is not new, so it may be bumped, or moved anywhere. */
export const newDependency: Rule = {
  id: "new-dependency",
  description: "A dependency added to a manifest that the contract does not name.",
  remedy: "Use what the project already depends on, or ask for the manifest to be named in the contract.",
  async check({ files, contractNames }) {
    const known = new Set<string>();
    for (const { before } of files)
      for (const { id } of (before && (await dependenciesOf(before))) ?? []) known.add(id);
    const isImported = (name: string) =>
      files.some(({ after }) => after?.path.endsWith(".go") && after.text.includes(`"${name}`));

    const flaws: Flaw[] = [];
    for (const { before, after } of files) {
      if (!after || contractNames(after.path) || isSample(after.path)) continue;
      const wasMalformed = before?.path === after.path && !(await dependenciesOf(before));
      const seen = new Set<string>();
      for (const { id, name, isIndirect } of (await dependenciesOf(after)) ?? []) {
        if (known.has(id) || seen.has(id) || (isIndirect && !isImported(name))) continue;
        if (wasMalformed && before.text.includes(name)) continue;
        seen.add(id);
        const lines = after.text.split("\n");
        const oldLines = new Set(before?.text.split("\n"));
        const line = lines.findIndex((text) => text.includes(name) && !oldLines.has(text)) + 1 || lineOf(after, [name]);
        // Not the line itself, whose address may hold a password.
        flaws.push({ file: after.path, line, issue: `${name} is a new dependency.`, evidence: id.replace(" ", ": ") });
      }
    }
    return flaws;
  },
};
