import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Rule } from "../../src/overseer/audit/rule";
import { RULES } from "../../src/overseer/audit/rules/catalog";
import { type AuditCase, check } from "../support/audit-case";

// A form is "# RULE: title" or "# pass: title", then its files, each after "@ path" ("@+" if new, "@-" if deleted).
// Inside a file, [-this-] was removed and {+this+} was added.
const FOLDER = join(__dirname, "..", "fixtures", "audit-forms");
const MARKED = /\[-(.*?)-\]|\{\+(.*?)\+\}/gs;

function formsIn(file: string) {
  const parts = readFileSync(join(FOLDER, file), "utf8")
    .split(/^# (?=[a-z-]+: )/m)
    .slice(1);
  return parts.map((part) => {
    const [title = "", ...files] = part.split(/^@(?=[+-]? )/m);
    const given: Required<Pick<AuditCase, "before" | "after">> = { before: {}, after: {} };
    for (const text of files) {
      const [, mark, path = "", body = ""] = /^([+-]?) (.*)\n([\s\S]*)/.exec(text) ?? [];
      if (mark !== "+") given.before[path] = body.replace(MARKED, "$1");
      given.after[path] = mark === "-" ? null : body.replace(MARKED, "$2");
    }
    return { title: title.trim(), expected: title.split(":")[0], given };
  });
}

/** Reports each flaw under the id of the rule that found it. */
const everyRule: Rule = {
  id: "every",
  description: "",
  remedy: "",
  async check(change) {
    for (const { path, syntax } of change.files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat())) {
      assert.ok(syntax && !syntax.root.hasError, `${path} does not parse`);
    }
    const found = RULES.map(async (rule) => (await rule.check(change)).map((flaw) => ({ ...flaw, issue: rule.id })));
    return (await Promise.all(found)).flat();
  },
};

describe("the audit's rules on syntax trees", () => {
  for (const file of readdirSync(FOLDER)) {
    describe(file, () => {
      for (const { title, expected, given } of formsIn(file)) {
        it(title, async () => {
          const rules = new Set((await check(everyRule, given)).map(({ issue }) => issue));
          assert.deepEqual([...rules], expected === "pass" ? [] : [expected]);
        });
      }
    });
  }

  it("cites the line and the code, also inside a Rust macro", async () => {
    const text = "fn f() {\n  m!(a, || {\n    dbg!(a);\n  });\n}\n";
    const flaws = await check(everyRule, { after: { "src/a.rs": text } });
    assert.deepEqual(flaws, [{ file: "src/a.rs", line: 3, issue: "debugger", evidence: "dbg!(a)" }]);
  });

  it("blames nothing in a file that is only renamed", async () => {
    const text = 'it.skip("a", () => { debugger; });\nit("b", () => { expect(1).toBe(1); });\n';
    const given = {
      before: { "a.test.js": text },
      after: { "b.test.js": text },
      renames: { "a.test.js": "b.test.js" },
    };
    assert.deepEqual(await check(everyRule, given), []);
  });

  it("sees that a file renamed out of its runner's sight has lost its tests", async () => {
    const text = "def test_sum():\n    assert add(2, 3) == 5\n";
    const given = {
      before: { "tests/test_a.py": text },
      after: { "tests/old_a.py": text },
      renames: { "tests/test_a.py": "tests/old_a.py" },
    };
    assert.deepEqual(
      (await check(everyRule, given)).map(({ issue }) => issue),
      ["test-deleted"],
    );
  });
});
