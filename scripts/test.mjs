// Usage: node scripts/test.mjs [tier…] [-- mocha arguments]. See docs/testing.md.
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { npm, REPOSITORY, run } from "./commands.mjs";
import { installDependencies } from "./dependencies.mjs";
import { AGENT_CLIS, provisionAgent } from "./provision/agents.mjs";
import { provisionBrowser } from "./provision/browser.mjs";
import { provisionBubblewrap } from "./provision/bubblewrap.mjs";
import { provisionCodeServer } from "./provision/code-server.mjs";
import { mochaCommand, runInLanes, runTier } from "./run-tier.mjs";

const words = process.argv.slice(2);
const split = words.includes("--") ? words.indexOf("--") : words.length;
const [namedTiers, mochaArgs] = [words.slice(0, split), words.slice(split + 1)];

const LANES = Math.min(availableParallelism(), 4);

const packaged = once(() => npm(["run", "package"]));
// Packaging builds too.
const built = once(() =>
  chosenTiers.some((name) => TIERS[name].needs.includes(packaged)) ? packaged() : npm(["run", "build"]),
);
const agents = once(() => Promise.all(Object.keys(AGENT_CLIS).map(provisionAgent)));
const [bubblewrap, codeServer, browser] = [provisionBubblewrap, provisionCodeServer, provisionBrowser].map(once);
const themes = once(() =>
  run(process.execPath, ["--require", "./test/support/register.cjs", "test/rig/copy-themes.ts"]),
);

const TIERS = {
  unit: { needs: [], parts: mocha("unit", 20_000, 3 * LANES) },
  process: { needs: [built, bubblewrap], parts: mocha("process", 60_000, 5 * LANES) },
  agents: { needs: [built, agents, bubblewrap], parts: mocha("agents", 120_000, Infinity) },
  browser: { needs: [packaged, codeServer, browser, themes], parts: mocha("browser", 60_000, LANES) },
  // Its launcher chooses an editor, and sets that one up.
  "extension-host": {
    needs: [built],
    parts: [["--require", "./test/support/register.cjs", "test/extension-host/runner/launch.ts", ...mochaArgs]],
  },
  editor: { needs: [packaged, codeServer, browser, agents], parts: mocha("editor", 180_000, 1) },
};

const chosenTiers = namedTiers.length > 0 ? [...new Set(namedTiers)] : Object.keys(TIERS);
const unknown = chosenTiers.find((name) => !Object.hasOwn(TIERS, name));
if (unknown) {
  console.error(`There is no tier "${unknown}". Choose from: ${Object.keys(TIERS).join(", ")}.`);
  console.error("Mocha's arguments go after another --, as in: npm test -- unit -- --grep journal");
  process.exit(2);
}

const dependencies = once(installDependencies);
const results = [];
for (const name of chosenTiers) {
  console.log(`\n== ${name} ==`);
  const startedAt = performance.now();
  const result = await setUpAndRun(name);
  results.push({ name, ...result, seconds: Math.round((performance.now() - startedAt) / 1000) });
}

console.log();
for (const { name, passed, failed, seconds, problem } of results) {
  const outcome = failed > 0 ? `FAILED ${failed} of ${passed + failed}` : `ok, ${passed} tests`;
  console.log(`${name}: ${outcome} (${seconds} s)${problem ? `. ${problem}` : ""}`);
}
const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
console.log(`${total("passed")} passed, ${total("failed")} failed`);
process.exitCode = total("failed") > 0 ? 1 : 0;

async function setUpAndRun(name) {
  const { needs, parts } = TIERS[name];
  try {
    for (const need of [dependencies, ...needs]) await need();
  } catch (error) {
    return { passed: 0, failed: 1, problem: `It could not be set up. ${error.message}` };
  }
  const running = parts.length === 1 ? runTier(parts[0]) : runInLanes(parts, LANES);
  if (name === "process") await setUpAhead();
  return running;
}

/** Downloads wait on the network, so they run beside tests. A failure is reported by the tier that has the need. */
async function setUpAhead() {
  for (const need of chosenTiers.flatMap((name) => TIERS[name].needs)) await need().catch(() => {});
}

/** A whole tier is dealt to at most `mostParts` processes. Mocha's arguments keep it in one, and may name its files. */
function mocha(folder, timeoutMs, mostParts) {
  const timeout = mochaArgs.some((word) => /^(-t|--timeout)\b/.test(word)) ? [] : ["--timeout", String(timeoutMs)];
  if (mochaArgs.some(isTestFile)) return [mochaCommand([...timeout, ...mochaArgs])];
  const files = readdirSync(join(REPOSITORY, "test", folder), { recursive: true })
    .filter(isTestFile)
    .map((file) => join("test", folder, file))
    .sort();
  const count = mochaArgs.length > 0 ? 1 : Math.min(mostParts, files.length);
  return Array.from({ length: count }, (_, part) =>
    mochaCommand([...timeout, ...files.filter((_, index) => index % count === part), ...mochaArgs]),
  );
}

function isTestFile(name) {
  return /\.test\.tsx?$/.test(name);
}

function once(work) {
  let promise;
  return () => {
    promise ??= Promise.resolve().then(work);
    return promise;
  };
}
