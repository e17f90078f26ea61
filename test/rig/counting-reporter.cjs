// Mocha's usual report, and the counts in a file for `scripts/run-tier.mjs`.
const { writeFileSync } = require("node:fs");
const { Mocha } = require("mocha");

const countsFile = process.env.OVERSEER_TEST_COUNTS;

module.exports = class CountingReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once("end", () => {
      const { passes, failures, pending } = runner.stats;
      writeFileSync(countsFile, JSON.stringify({ passed: passes, failed: failures, skipped: pending }));
    });
  }
};
