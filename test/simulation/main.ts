// Usage: npm run simulate -- [--days N] [--seed S] [--trace]. See docs/simulation.md.
import { parseArgs } from "node:util";
import { BrokenPromise } from "./promises/broken";
import { DAYS_A_SEED, simulate } from "./simulate";

function wholeNumber(name: string, typed: string): number {
  if (/^[1-9]\d{0,8}$/.test(typed)) return Number(typed);
  throw new Error(`--${name} must be a whole number from 1, and is "${typed}".`);
}

function readArguments() {
  try {
    const text = (fallback: string) => ({ type: "string", default: fallback }) as const;
    const { values } = parseArgs({ options: { days: text("10"), seed: text("1"), trace: { type: "boolean" } } });
    return { days: wholeNumber("days", values.days), first: wholeNumber("seed", values.seed), trace: values.trace };
  } catch (error) {
    console.error(`${error.message}\nUsage: npm run simulate -- [--days N] [--seed S] [--trace]`);
    process.exit(2);
  }
}

async function main() {
  const { days, first, trace } = readArguments();
  const totals: Record<string, number> = {};
  let [lived, failures] = [0, 0];
  for (let seed = first, left = days; left > 0; seed++, left -= DAYS_A_SEED) {
    const outcome = await simulate(seed, Math.min(left, DAYS_A_SEED), trace ? console.log : undefined);
    const { failure, digest, counts } = outcome;
    lived += outcome.days;
    for (const [what, count] of Object.entries(counts)) totals[what] = (totals[what] ?? 0) + count;
    console.log(`seed ${seed}: ${failure ? `FAILED on day ${outcome.days + 1}` : "ok"}, history ${digest}`);
    if (!failure) continue;
    failures++;
    console.log(`  ${failure instanceof BrokenPromise ? failure.message : failure.stack}`);
    console.log(`  Replay it: npm run simulate -- --seed ${seed} --days ${outcome.days + 1} --trace`);
  }
  for (const what of Object.keys(totals).sort()) console.log(`${String(totals[what]).padStart(8)} ${what}`);
  const { user, system } = process.cpuUsage();
  console.log(
    `${lived} days kept every promise, and ${failures} seeds failed (${Math.round((user + system) / 1e6)} s of CPU).`,
  );
  process.exit(failures > 0 ? 1 : 0);
}

// With nothing left to wait for, Node would end quietly, as if all were well.
process.exitCode = 1;
void main();
