import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";

const REPOSITORY = join(__dirname, "..", "..");
const GIT_SEEDS = [20, 40, 60, 80, 100, 120];
const PLAIN_SEEDS = Array.from({ length: 60 }, (_, at) => at + 2).filter((seed) => !GIT_SEEDS.includes(seed));

/** Each fault, the promise that it breaks, and the seeds that are tried until one shows it. */
const PLANTS = [
  { plant: "a hold is renewed when it should end", promise: 1, seeds: PLAIN_SEEDS },
  { plant: "the journal is never synced", promise: 2, seeds: PLAIN_SEEDS.slice(3) },
  { plant: "an overseer may answer any card", promise: 3, seeds: PLAIN_SEEDS.slice(2) },
  { plant: "an audit says verified without running the check", promise: 4, seeds: GIT_SEEDS },
  { plant: "a quiet check-in calls the model", promise: 5, seeds: PLAIN_SEEDS },
  { plant: "a baseline leaves a ref in the repository", promise: 5, seeds: GIT_SEEDS },
];
const QUICK_SET = [20, 5];

// The simulation replaces timers and files for its whole process, so it needs one of its own.
function run(script: string, ...args: string[]) {
  const node = ["--max-semi-space-size=64", "-r", "./test/support/register.cjs", `test/simulation/${script}`];
  return spawnSync(process.execPath, [...node, ...args], { cwd: REPOSITORY, encoding: "utf8" });
}

describe("the simulation", function () {
  this.timeout(300_000);
  let outcomes: { plant?: string; seed: number; days: number; digest: string; failure?: string; counts }[];

  before(() => {
    const { status, stdout, stderr } = run("planted.ts", JSON.stringify([{ seeds: QUICK_SET }, ...PLANTS]));
    assert.equal(status, 0, stderr);
    outcomes = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  });

  for (const seed of QUICK_SET) {
    it(`finds every promise kept on a day of seed ${seed}`, () => {
      const { failure, days, counts } = outcomes.find((each) => !each.plant && each.seed === seed);
      assert.equal(failure, undefined, `${failure}\nReplay it: npm run simulate -- --seed ${seed} --days 1 --trace`);
      assert.equal(days, 1);
      assert.ok(counts.turns > 0 && counts["steps checked"] > 10, JSON.stringify(counts));
    });
  }

  for (const { plant, promise } of PLANTS) {
    it(`finds promise ${promise} broken when ${plant}`, () => {
      const { failure = "No seed found it." } = outcomes.findLast((each) => each.plant === plant);
      assert.match(failure, new RegExp(`^Promise ${promise} `));
    });
  }

  it("repeats a seed's history exactly in another process, whatever ran before it", () => {
    const [first, last] = outcomes;
    const { status, stdout } = run("main.ts", "--seed", String(last.seed), "--days", "1");
    assert.match(stdout, new RegExp(`^seed ${last.seed}: ok, history ${last.digest}$`, "m"));
    assert.equal(status, 0);
    assert.notEqual(first.digest, last.digest);
  });
});
