import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { systemDisk } from "../../src/overseer/store/disk";
import { IS_BROAD } from "../support/breadth";
import { scratchFolder } from "../support/scratch";
import { checkSurvivor } from "../unit/store/workload";

describe("the store in a process that is killed", function () {
  this.timeout(300_000);
  let writer: string;

  // Bundled once, since it starts many times.
  before(() => {
    writer = join(scratchFolder(), "writer.cjs");
    const entryPoints = [join(__dirname, "../unit/store/writer-process.ts")];
    const loader = { ".wasm": "binary" } as const;
    buildSync({ entryPoints, outfile: writer, bundle: true, platform: "node", target: "node20", loader });
  });

  async function runWriter(args, killAfterLines = Infinity) {
    const child = spawn(process.execPath, [writer, ...args]);
    let [output, errors] = ["", ""];
    child.stderr.on("data", (chunk) => {
      errors += chunk;
    });
    child.stdout.on("data", (chunk) => {
      output += chunk;
      if (output.split("\n").length > killAfterLines) child.kill("SIGKILL");
    });
    const [exitCode] = await once(child, "close");
    assert.equal(errors, "");
    const wholeLines = output.split("\n").slice(0, -1);
    return { killed: exitCode !== 0, outcomes: wholeLines.map((line) => JSON.parse(line)) };
  }

  it("keeps what it acknowledged when killed amid the disk steps of writes, snapshots, a migration and archiving", async () => {
    // The tests of faults stop the store at every step too, without a process for each.
    for (let step = 0; ; step += IS_BROAD ? 1 : 4) {
      const home = scratchFolder();
      const { killed, outcomes } = await runWriter([home, "die-at-step", String(step)]);
      await checkSurvivor(systemDisk, home, outcomes).catch((error) => assert.fail(`step ${step}: ${error.stack}`));
      if (killed) continue;
      assert.ok(step > 60, `only ${step} steps`);
      assert.equal(outcomes.filter(({ kind }) => kind === "acknowledged").length, 8);
      return;
    }
  });

  it("keeps what it acknowledged through one kill after another under load", async () => {
    const home = scratchFolder();
    const acknowledged = [];
    for (const [run, lines] of fc.sample(fc.integer({ min: 1, max: 45 }), { seed: 11, numRuns: 6 }).entries()) {
      const { killed, outcomes } = await runWriter([home, "write-until-killed", `run ${run}`], lines);
      assert.ok(killed && outcomes.length >= lines);
      acknowledged.push(...outcomes);
      // A copy is checked, so that the next writer is the one to find what the kill left.
      const copy = scratchFolder();
      cpSync(home, copy, { recursive: true });
      await checkSurvivor(systemDisk, copy, acknowledged);
    }
  });
});
