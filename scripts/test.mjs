// Usage: node scripts/test.mjs [tier…] [-- mocha arguments]. See docs/testing.md.
import { npm } from "./commands.mjs";
import { installDependencies } from "./dependencies.mjs";
import { AGENT_CLIS, provisionAgent } from "./provision/agents.mjs";
import { provisionBrowser } from "./provision/browser.mjs";
import { provisionCodeServer } from "./provision/code-server.mjs";
import { mochaCommand, runTier } from "./run-tier.mjs";

const words = process.argv.slice(2);
const split = words.includes("--") ? words.indexOf("--") : words.length;
const [namedTiers, mochaArgs] = [words.slice(0, split), words.slice(split + 1)];

const packaged = once(() => npm(["run", "package"]));
// Packaging builds too.
const built = once(() => (chosenTiers.includes("editor") ? packaged() : npm(["run", "build"])));
const agents = once(() => Promise.all(Object.keys(AGENT_CLIS).map(provisionAgent)));

const TIERS = {
  unit: { needs: [], command: mocha("unit", 20_000) },
  process: { needs: [built], command: mocha("process", 60_000) },
  agents: { needs: [built, agents], command: mocha("agents", 120_000) },
  // Its launcher chooses an editor, and sets that one up.
  "extension-host": {
    needs: [built],
    command: ["--require", "./test/support/register.cjs", "test/extension-host/runner/launch.ts", ...mochaArgs],
  },
  editor: { needs: [packaged, provisionCodeServer, provisionBrowser, agents], command: mocha("editor", 180_000) },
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
  const result = await setUpAndRun(TIERS[name]);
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

async function setUpAndRun({ needs, command }) {
  try {
    for (const need of [dependencies, ...needs]) await need();
  } catch (error) {
    return { passed: 0, failed: 1, problem: `It could not be set up. ${error.message}` };
  }
  return runTier(command);
}

/** Naming a test file runs that file in place of the whole folder. */
function mocha(folder, timeoutMs) {
  const files = mochaArgs.some((word) => /\.test\.tsx?$/.test(word)) ? [] : [`test/${folder}/**/*.test.{ts,tsx}`];
  const timeout = mochaArgs.some((word) => /^(-t|--timeout)\b/.test(word)) ? [] : ["--timeout", String(timeoutMs)];
  return mochaCommand([...timeout, ...files, ...mochaArgs]);
}

function once(work) {
  let promise;
  return () => {
    promise ??= work();
    return promise;
  };
}
