import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { mochaCommand, runTier } from "../../scripts/run-tier.mjs";
import { scratchFolder } from "../support/scratch";

const PASSING = 'it("passes", () => {});';

describe("a tier of the test command", () => {
  const cases = [
    ["passes when its tests do", PASSING, { passed: 1, failed: 0 }],
    ["counts a failing test", `${PASSING} it("fails", () => { throw new Error(); });`, { passed: 1, failed: 1 }],
    ["fails on a skipped test", `${PASSING} it("skips", function () { this.skip(); });`, { passed: 1, failed: 1 }],
    ["fails with no tests", "", { passed: 0, failed: 1 }],
    ["fails when a file does not load", `${PASSING} throw new Error();`, { passed: 0, failed: 1 }],
    ["fails when its runner exits early with 0", 'it("exits", () => process.exit(0));', { passed: 0, failed: 1 }],
  ] as const;

  for (const [behaviour, code, expected] of cases) {
    it(behaviour, async () => {
      const file = join(scratchFolder("tier"), "example.test.cjs");
      writeFileSync(file, code);
      const { passed, failed } = await runTier(mochaCommand([file]), { show: false });
      assert.deepEqual({ passed, failed }, expected);
    });
  }
});
