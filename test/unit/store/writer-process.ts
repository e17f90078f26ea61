import { writeSync } from "node:fs";
import { join } from "node:path";
import { systemDisk } from "../../../src/overseer/store/disk";
import { intercept } from "../../support/faulty-disk";
import { FORMAT_2, numbered, open } from "./notes";
import { archiveIn, liveOneLife, writePair } from "./workload";

// The process that test/process/store-kills.test.ts kills. It prints each outcome as a line of JSON.
const [home, mode, argument] = process.argv.slice(2);
const report = (outcome) => writeSync(1, `${JSON.stringify(outcome)}\n`);

function dieAtStep(index) {
  let count = 0;
  const disk = intercept(systemDisk, (step) => {
    if (count++ !== index) return step.perform();
    step.performHalf();
    process.kill(process.pid, "SIGKILL");
  });
  return liveOneLife(disk, home, report);
}

async function writeUntilKilled(prefix) {
  const store = await open(systemDisk, { folder: join(home, "store"), migrations: FORMAT_2 });
  const archive = archiveIn(home, store, systemDisk);
  // Bounded, so that the process ends even if the test does not get to kill it.
  for (const round of numbered(2000, prefix)) {
    const texts = [];
    await Promise.all(numbered(50, round).map((name) => writePair(store, name, (pair) => texts.push(...pair.texts))));
    await new Promise((sent) => process.stdout.write(`${JSON.stringify({ kind: "acknowledged", texts })}\n`, sent));
    await archive.moveOld({ keep: 300 });
  }
}

void (mode === "die-at-step" ? dieAtStep(Number(argument)) : writeUntilKilled(argument));
