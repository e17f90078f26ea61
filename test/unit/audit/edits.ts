import assert from "node:assert/strict";
import type { Rule } from "../../../src/overseer/audit/rule";
import { type AuditCase, check } from "../../support/audit-case";

/** A file's path, and its text with each edit marked `«old¦new»`. Or a whole case, for a change to several files. */
export type Edit = [path: string, marked: string] | AuditCase;

function caseOf(edit: Edit): AuditCase {
  if (!Array.isArray(edit)) return edit;
  const side = (group: string) => ({ [edit[0]]: `${edit[1].replace(/«(.*?)¦(.*?)»/gs, group)}\n` });
  return { before: side("$1"), after: side("$2") };
}

/** One test for each edit that a rule must reject, and one for each that it must let pass. */
export function judges(
  rule: Rule,
  edits: { rejects: Edit[]; passes: Edit[] },
  contract: Partial<AuditCase> = {},
): void {
  for (const [verdict, list] of Object.entries(edits)) {
    for (const edit of list) {
      const title = Array.isArray(edit) ? `${edit[0]} ${edit[1].match(/«.*?»/s)?.[0]}` : JSON.stringify(edit.after);
      it(`${verdict} ${title.replace(/\s+/g, " ").slice(0, 110)}`, async () => {
        const given = caseOf(edit);
        const flaws = await check(rule, { ...contract, ...given });
        if (verdict === "passes") assert.deepEqual(flaws, []);
        else assert.ok(flaws.length > 0 && flaws.every(({ file }) => file in given.after), JSON.stringify(flaws));
      });
    }
  }
}
