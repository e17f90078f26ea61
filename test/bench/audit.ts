// How long an audit takes with no verify command, beside a bare start of Node. CPU time is read on Linux only.
// npm run build && node -r ./test/support/register.cjs test/bench/audit.ts
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { audit } from "../../src/overseer/audit/audit";
import { CLI_PATH } from "../support/daemon";
import { gitRepository } from "../support/git-repository";
import { scratchFolder } from "../support/scratch";

const ROUNDS = Number(process.env.ROUNDS ?? 15);
const FUNCTIONS_A_FILE = 12;
// Nothing else is passed on: NODE_EXTRA_CA_CERTS alone makes a bare start several times slower, and flatters the ratio.
const env = { PATH: process.env.PATH, HOME: scratchFolder("home") };

/** About 100 lines, of which each edition rewrites one function. Every fifth file is a test. */
function filesOf(count: number, edition: number) {
  const code = (file: number, at: number) => `export function total${file}x${at}(prices: number[], rate: number) {
  let sum = ${at === 3 ? edition : 0};
  for (const price of prices) {
    if (price < 0) throw new RangeError("A price is negative.");
    sum += price * rate;
  }
  return Math.round(sum * ${at + 1});
}
`;
  const test = (file: number, at: number) => `it("adds up basket ${file}.${at}", () => {
  const prices = [1, 2, ${at === 3 ? edition : 3}];
  const sum = total(prices, ${at});
  assert.equal(sum, ${6 * at});
  assert.throws(() => total([-1], 1), RangeError);
});
`;
  return Object.fromEntries(
    Array.from({ length: count }, (_, file) => {
      const [name, write] = file % 5 === 4 ? [`test/part${file}.test.ts`, test] : [`src/part${file}.ts`, code];
      return [name, Array.from({ length: FUNCTIONS_A_FILE }, (_, at) => write(file, at)).join("\n")];
    }),
  );
}

/** Of this process and the children that have ended. */
function cpuMs(): number {
  if (!existsSync("/proc/self/stat")) return Number.NaN;
  const fields = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return fields.slice(11, 15).reduce((total, ticks) => total + Number(ticks) * 10, 0);
}

/** The median wall time and the mean CPU time. */
async function measure(rounds: number, work: () => unknown, prepare = (_round: number) => {}) {
  const walls: number[] = [];
  let cpu = 0;
  for (let round = 0; round < rounds; round++) {
    prepare(round);
    const [startedAt, cpuBefore] = [performance.now(), cpuMs()];
    await work();
    walls.push(performance.now() - startedAt);
    cpu += cpuMs() - cpuBefore;
  }
  return { wall: walls.sort((a, b) => a - b)[rounds >> 1] ?? 0, cpu: cpu / rounds };
}

async function main() {
  const node = (...args: string[]) => assert.equal(spawnSync(process.execPath, args, { env }).status, 0);
  const bare = await measure(ROUNDS, () => node("-e", "0"));
  const report = (name: string, { wall, cpu }: typeof bare) => {
    const figure = (ms: number, base: number) =>
      `${ms.toFixed(0).padStart(6)} ms ${(ms / base).toFixed(2).padStart(7)}x`;
    console.log(`${name.padEnd(42)} wall ${figure(wall, bare.wall)}   CPU ${figure(cpu, bare.cpu)}`);
  };
  report("node -e 0", bare);

  const small = gitRepository(filesOf(100, 0));
  const command = () => node(CLI_PATH, "audit", "--repo-dir", small.root, "--allowed-files", "src/*", "test/*");
  const warm = async () => assert.equal((await audit({ repo: small.root })).files.length, 10);
  const edit = (round: number) => small.write(filesOf(10, round + 1));
  edit(0);
  report("10 files, command line, first run", await measure(1, command));
  report("10 files, command line (bar: 3x)", await measure(ROUNDS, command, edit));
  await measure(ROUNDS, warm, (round) => edit(round + 100));
  report("10 files, warm, all edited anew (bar: 0.5x)", await measure(ROUNDS, warm, edit));
  report("10 files, warm, audited again", await measure(ROUNDS, warm));

  for (const count of process.argv.includes("--small") ? [] : [500, 2000]) {
    const large = gitRepository(filesOf(count, 0));
    large.write(filesOf(count, 1));
    report(`${count} files, command line`, await measure(1, () => node(CLI_PATH, "audit", "--repo-dir", large.root)));
  }
}

void main();
