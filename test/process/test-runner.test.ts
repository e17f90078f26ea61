import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { mochaCommand, runInLanes, runTier } from "../../scripts/run-tier.mjs";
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

  it("adds its parts up, and prints the report of each", async () => {
    const folder = scratchFolder("tier");
    const parts = [cases[0], cases[1], cases[4]].map(([, code], index) => {
      writeFileSync(join(folder, `${index}.test.cjs`), code);
      return mochaCommand([join(folder, `${index}.test.cjs`)]);
    });
    const reports = [];
    const { passed, failed, problem } = await runInLanes(parts, 2, (report) => reports.push(report));
    assert.deepEqual([passed, failed, reports.length], [2, 2, 3]);
    assert.match(problem, /ended without a result/);
    assert.equal((await runInLanes([], 2)).failed, 1);
  });
});
