// `npm run bench -- [NAME…]` runs each NAME.bench.ts of this folder, and prints one Markdown table.
import { execSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { join } from "node:path";
import { type Benchmark, holds, rowOf, TABLE_HEAD } from "./support/figure";

const SUFFIX = ".bench.ts";

// Either makes a bare start of Node several times slower, which would flatter every ratio.
delete process.env.NODE_EXTRA_CA_CERTS;
delete process.env.NODE_OPTIONS;

/** Exit codes: 0 all hold, 1 a miss, 2 wrong use or a figure that could not be measured. */
async function run(names: string[]): Promise<number> {
  const known = readdirSync(__dirname).flatMap((file) => (file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : []));
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) {
    console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
    return 2;
  }
  const chosen = (names.length > 0 ? names : known)
    .map((name): [string, Benchmark] => [name, require(`./${name}${SUFFIX}`)])
    .filter(([, { isOptional }]) => names.length > 0 || !isOptional);
  const script = chosen.some(([, { needsPackage }]) => needsPackage) ? "package" : "build";
  execSync(`npm run --silent ${script}`, { cwd: join(__dirname, "..", ".."), stdio: ["ignore", "ignore", "inherit"] });

  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, load ${loadavg()[0]?.toFixed(1)}`;
  console.log(`Node ${process.versions.node} on ${process.platform}, ${machine}.\n\n${TABLE_HEAD}`);
  let exitCode = 0;
  for (const [name, { measure }] of chosen) {
    try {
      for (const figure of await measure()) {
        console.log(rowOf(figure));
        if (holds(figure) === false) exitCode ||= 1;
      }
    } catch (error) {
      console.log(`| ${name} | | | | | FAILED |`);
      console.error(error);
      exitCode = 2;
    }
  }
  return exitCode;
}

void run(process.argv.slice(2)).then((exitCode) => process.exit(exitCode));
