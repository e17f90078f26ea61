import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { run, TEMPORARY_FOLDER } from "./commands.mjs";

/**
 * Runs one tier in a Node process of its own, which leaves its counts through `counting-reporter.cjs`. Whatever is
 * not a clean run of at least one test comes back as a failure, with the reason in `problem`.
 */
export async function runTier(nodeArgs, { show = true } = {}) {
  const folder = mkdtempSync(join(TEMPORARY_FOLDER, "overseer-tier-"));
  const countsFile = join(folder, "counts.json");
  const env = { ...process.env, TMPDIR: TEMPORARY_FOLDER, OVERSEER_TEST_COUNTS: countsFile };
  const crash = await run(process.execPath, nodeArgs, { env, show }).then(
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
