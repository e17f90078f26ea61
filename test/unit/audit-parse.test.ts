import assert from "node:assert/strict";
import fc from "fast-check";
import { free, languageOf, parse } from "../../src/overseer/audit/syntax/parse";

describe("parsing for the audit", () => {
  it("knows a language by its file's extension", () => {
    const paths = ["a.TSX", "b/c.mjs", "d.py", "e.rb", "go"];
    assert.deepEqual(paths.map(languageOf), ["typescript", "javascript", "python", undefined, undefined]);
  });

  it("tolerates a small error, and gives up on a file that is mostly errors", async () => {
    const slightly = await parse("a.go", "package a\nfunc F() { a ?? b }\n");
    assert.equal(slightly?.root.hasError, true);
    free(slightly);
    assert.equal(await parse("a.go", ") ] ? ".repeat(100)), undefined);
  });

  it("gives the same tree with an earlier version as without", async () => {
    const pieces = [
      "",
      "a = 1",
      "b = 'é😀'",
      "if a:\n    f(a)",
      "if a:\n    f(a)\n    g()",
      "def f(x):\n    return x",
      "# c",
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((lines) => `${lines.join("\n")}\n`);
    const property = fc.asyncProperty(texts, texts, async (old, text) => {
      const syntax = await parse("a.py", old);
      const trees = [await parse("a.py", text), await parse("a.py", text, { path: "a.py", text: old, syntax })];
      const [fresh, reused] = trees.map((tree) =>
        tree?.root.descendantsOfType(["identifier", "block", "string"]).map((node) => [node?.text, node?.endPosition]),
      );
      for (const tree of [syntax, ...trees]) free(tree);
      assert.deepEqual(reused, fresh);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
