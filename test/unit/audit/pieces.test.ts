import assert from "node:assert/strict";
import { free, parse } from "../../../src/overseer/audit/syntax/parse";

describe("parsing a text in pieces", () => {
  it("cuts no character in two, wherever it lies", async () => {
    for (let padding = 490; padding < 520; padding++) {
      const text = `#${"x".repeat(padding)}\n𠮷田 = 1\n`;
      const syntax = await parse("a.py", text);
      assert.deepEqual([syntax.root.hasError, syntax.root.text], [false, text]);
      free(syntax);
    }
  });
});
