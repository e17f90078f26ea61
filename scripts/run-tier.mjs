import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { run, TEMPORARY_FOLDER } from "./commands.mjs";

/**
 * Runs one tier in a Node process of its own, which leaves its counts through `counting-reporter.cjs`. Whatever is
 * not a clean run of at least one test comes back as a failure, with the reason in `problem`.
 */
export async function runTier(nodeArgs, { show = true, onOutput } = {}) {
  const folder = mkdtempSync(join(TEMPORARY_FOLDER, "overseer-tier-"));
  const countsFile = join(folder, "counts.json");
  const env = { ...process.env, TMPDIR: TEMPORARY_FOLDER, OVERSEER_TEST_COUNTS: countsFile };
  const crash = await run(process.execPath, nodeArgs, { env, show, onOutput }).then(
    () => undefined,
    (error) => error.message,
  );
  const counts = readCounts(countsFile);
  rmSync(folder, { recursive: true, force: true });

  if (!counts) return { passed: 0, failed: 1, problem: `The runner ended without a result. ${crash ?? ""}`.trim() };
  const { passed, failed, skipped } = counts;
  if (skipped > 0) return { passed, failed: failed + skipped, problem: "A skipped test counts as failed." };
  if (failed > 0) return { passed, failed };
  if (crash) return { passed, failed: 1, problem: `The runner failed after its tests. ${crash}` };
  if (passed === 0) return { passed, failed: 1, problem: "No test ran." };
  return { passed, failed };
}

/** Runs a tier's parts, `lanes` at a time, and adds their results up. Each part's report is printed whole when it ends. */
export async function runInLanes(parts, lanes, print = (report) => process.stdout.write(report)) {
  const waiting = [...parts];
  const results = [];
  async function lane() {
    for (let part = waiting.shift(); part; part = waiting.shift())
      results.push(await runTier(part, { show: false, onOutput: print }));
  }
  await Promise.all(Array.from({ length: lanes }, lane));
  if (results.length === 0) return { passed: 0, failed: 1, problem: "No test ran." };
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  return { passed: total("passed"), failed: total("failed"), problem: results.find((each) => each.problem)?.problem };
}

export function mochaCommand(args) {
  const setUp = ["--require", "./test/support/register.cjs", "--reporter", "./test/rig/counting-reporter.cjs"];
  return ["node_modules/mocha/bin/mocha.js", ...setUp, "--forbid-only", "--exit", ...args];
}

function readCounts(file) {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}
