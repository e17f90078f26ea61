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

  it("keeps a tree whole after its copies are freed, and after the kept one gives way to others", async () => {
    const text = "def kept():\n    return 1\n";
    free(await parse("a.py", text));
    const again = await parse("b.py", text);
    for (const filler of ["a", "b"]) free(await parse("c.py", `# ${filler.repeat(600_000)}\n`));
    assert.equal(again?.root.firstNamedChild?.childForFieldName("name")?.text, "kept");
    free(again);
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
    let parses = 1000;
    const property = fc.asyncProperty(texts, texts, async (old, text) => {
      const syntax = await parse("a.py", old);
      // Each ends in a comment of its own, so that neither is a tree that was kept.
      const ended = () => `${text}# ${++parses}\n`;
      const trees = [await parse("a.py", ended()), await parse("a.py", ended(), { path: "a.py", text: old, syntax })];
      const [fresh, reused] = trees.map((tree) =>
        tree?.root.descendantsOfType(["identifier", "block", "string"]).map((node) => [node?.text, node?.endPosition]),
      );
      for (const tree of [syntax, ...trees]) free(tree);
      assert.deepEqual(reused, fresh);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
