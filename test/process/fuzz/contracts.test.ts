import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { stringify } from "yaml";
import { parseContract } from "../../../src/overseer/audit/contract-file";
import { globMatcher } from "../../../src/overseer/audit/globs";
import { overlapOf } from "../../../src/overseer/audit/overlap";
import { mutated, runs, wildText } from "../../support/fuzz";

const EXAMPLE = readFileSync(join(__dirname, "../../../docs/example-contract.yaml"), "utf8");
const AS_JSON = `{ // Billing\n  "allowedFiles": ["src/*"], /* all */ "verify": {"test": "npm test"},\n  "forbidden": {"API breakage": true}, "timeout": "10m" }`;
const WITH_ALIASES =
  "allowedFiles: &all\n  - *.ts\n  - src/\nforbiddenFiles: *all\nverify: &self {test: *self}\n? [a]\n: b\n";

const read = (text: string) => parseContract(Buffer.from(text), "contract.yaml");
const spelled = (units: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });
const syntax = fc.constantFrom(
  ..."{}[]:,#&*!|>'\"\\\n\t-?%",
  "\n  - ",
  "---\n",
  "```",
  "/*",
  "*/",
  "//",
  "&a ",
  "*a",
  "<<: ",
  "!!set ",
  "",
);

describe("a fuzzed contract", () => {
  it("is read, or refused with its line and a short reason", () => {
    const outcomes = new Set();
    const deep = fc
      .tuple(fc.constantFrom("[", "{a: ", "- "), fc.nat(5000))
      .map(([open, depth]) => `verify:\n  ${open.repeat(depth)}`);
    const text = mutated(fc.constantFrom(EXAMPLE, AS_JSON, WITH_ALIASES), fc.oneof(syntax, syntax, wildText));
    const property = fc.property(fc.oneof({ arbitrary: text, weight: 100 }, deep), (typed) => {
      let contract: ReturnType<typeof read>;
      try {
        contract = read(typed);
      } catch (error) {
        outcomes.add("refused");
        assert.equal(error.code, "invalid", error.stack);
        assert.match(error.message, /^contract\.yaml(, line \d+)?: .{1,1000}$/);
        return;
      }
      outcomes.add("read");
      for (const each of [...contract.allowedFiles, ...contract.forbiddenFiles, ...contract.verify])
        assert.match(each, /\S/);
    });
    fc.assert(property, runs(300));
    assert.equal(outcomes.size, 2);
  });

  it("is refused before it is parsed when it is nested too deep, and not for brackets in its text", () => {
    for (const open of ["[", "{a: ", "- ", "? "])
      assert.throws(() => read(`worker: a\nverify:\n  ${open.repeat(100_000)}`), /line 3: nest at most 32 deep/);
    const commands = Array(100).fill(`echo ${"[".repeat(50)}`);
    for (const write of [stringify, JSON.stringify])
      assert.deepEqual(read(write({ verify: commands })).verify, commands);
  });

  it("says the same in YAML and in JSON as the values that it was written from", () => {
    const line = spelled([..."ab1*/:#'\"\\-[]{},&!é", " ", "//", "/*", "*/"], 12)
      .map((each) => each.trim())
      .filter(Boolean);
    const lines = fc.array(line, { maxLength: 3 });
    const property = fc.property(lines, lines, lines, (allowedFiles, verify, acceptance) => {
      const written = { allowedFiles, verify, acceptance };
      for (const text of [stringify(written), JSON.stringify(written), JSON.stringify(written, null, "\t")]) {
        const { allowedFiles, verify, acceptance } = read(text);
        assert.deepEqual({ allowedFiles, verify, acceptance }, written, text);
      }
    });
    fc.assert(property, runs(100));
  });

  it("overlaps another whenever one path is allowed by both", () => {
    const glob = spelled(["a", "b", "/", "*", "*", "**/", "?", "[ab]", "[!a]"], 4);
    const path = fc.array(spelled(["a", "b", "c"], 2), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
    const property = fc.property(glob, glob, fc.array(path, { minLength: 10 }), (one, other, paths) => {
      const isShared = (each: string) => globMatcher([one])(each) && globMatcher([other])(each);
      const overlap = overlapOf({ allowedFiles: [one] }, { allowedFiles: [other] });
      if (paths.some(isShared)) assert.ok(overlap);
      if (overlap?.path !== undefined) assert.ok(isShared(overlap.path), overlap.path);
    });
    fc.assert(property, runs(200));
  });
});
