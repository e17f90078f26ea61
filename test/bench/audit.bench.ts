// The audit with no verify command, beside a bare start of Node and beside the parts that no audit can do without.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { runGit } from "../../src/overseer/audit/git/run";
import { checkStatically } from "../../src/overseer/audit/static-checks";
import { systemClock } from "../../src/overseer/base/clock";
import { Auditor } from "../../src/overseer/verdicts/auditor";
import { CLI_PATH } from "../support/daemon";
import { gitRepository } from "../support/git-repository";
import { scratchFolder } from "../support/scratch";
import { type Figure, median } from "./support/figure";

const WARMING_ROUNDS = 15;
const ROUNDS = 25;
const CHANGED_FILES = 10;
const FUNCTIONS_A_FILE = 12;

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

const env = { PATH: process.env.PATH, HOME: scratchFolder("home") };

function node(...args: string[]) {
  const { status, stderr } = spawnSync(process.execPath, args, { env });
  assert.equal(status, 0, String(stderr));
}

async function timeMs(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** With both versions in memory. Each text serves as its own id. */
async function checkWithoutGit(before: Record<string, string>, after: Record<string, string>) {
  const entry = (path: string, id: string) => ({ path, id, mode: "100644" });
  const { files } = await checkStatically({
    objects: { read: async (id) => ({ id, type: "blob", bytes: Buffer.from(id) }), close: async () => {} },
    differences: Object.keys(after).map((path) => ({
      before: entry(path, before[path]),
      after: entry(path, after[path]),
    })),
    ...{ baseTree: "", contract: {}, onlyWithin: undefined, signal: undefined },
  });
  assertParsed(files);
}

function assertParsed(files: { examined: string }[]) {
  assert.equal(files.filter(({ examined }) => examined === "syntax").length, CHANGED_FILES);
}

async function smallChange(): Promise<Figure[]> {
  const { root, write } = gitRepository(filesOf(100, 0));
  const before = filesOf(CHANGED_FILES, 0);
  const auditor = new Auditor(join(dirname(CLI_PATH), "node", "audit-process.cjs"), systemClock);
  let after = before;
  const runs: [name: string, work: () => unknown, target?: Figure["target"]][] = [
    ["`node -e 0`", () => node("-e", "0")],
    [
      "Audit of 10 files, command line",
      () => node(CLI_PATH, "audit", "--repo-dir", root, "--allowed-files", "src/*", "test/*"),
      { times: 3 },
    ],
    [
      "A script that only runs `git status` and parses them",
      () => node(join(__dirname, "support", "bare-parse.cjs"), root),
    ],
    [
      "Audit of 10 files, warm host",
      async () => assertParsed((await auditor.audit({ repo: root })).files),
      { times: 0.5 },
    ],
    ["Its parsing and rules alone", () => checkWithoutGit(before, after)],
    ["One `git status` from a warm process", () => runGit({ folder: root }, ["status", "--porcelain"])],
  ];
  const times = runs.map((): number[] => []);
  for (let round = 1; round <= WARMING_ROUNDS + ROUNDS; round++) {
    // Edited anew, so that no changed file is found among the trees that a host keeps.
    after = filesOf(CHANGED_FILES, round);
    write(after);
    for (const [at, [, work]] of runs.entries()) times[at].push(await timeMs(work));
  }
  await auditor.stop();
  const [baseline, ...figures] = runs.map(([name, , target], at) => ({
    name,
    target,
    value: median(times[at].slice(WARMING_ROUNDS)),
  }));
  return figures.map((figure) => ({ ...figure, unit: "ms", baseline }));
}

function largeChangeMs(count: number): Promise<number> {
  const { root, write } = gitRepository(filesOf(count, 0));
  write(filesOf(count, 1));
  return timeMs(() => node(CLI_PATH, "audit", "--repo-dir", root));
}

export async function measure(): Promise<Figure[]> {
  const figures = await smallChange();
  const baseline = { name: "500 files", value: await largeChangeMs(500) };
  // Linear is 4 times, and each is timed only once.
  const large = { name: "Audit of 2,000 files, command line", unit: "ms", baseline, target: { times: 5 } };
  return [...figures, { ...large, value: await largeChangeMs(2000) }];
}
