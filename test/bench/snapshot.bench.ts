import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { homePaths } from "../../src/overseer/base/home";
import { systemDisk } from "../../src/overseer/store/disk";
import { SNAPSHOT_NAME } from "../../src/overseer/store/snapshot-file";
import { scratchFolder } from "../support/scratch";
import { type Figure, median } from "./support/figure";
import { alertNumber, fleetHome, type Scale, tenfold } from "./support/fleet";
import { startDaemon } from "./support/servers";

const SNAPSHOTS = 3;
const MOST_WRITES = 5000;

/** The slowest write of those between two snapshots, so any other pause in that time counts too. */
async function pausesAt(scale: Scale) {
  const { home } = await fleetHome(scale);
  const path = join(homePaths(home).store, SNAPSHOT_NAME);
  const daemon = await startDaemon(home);
  const pauses: number[] = [];
  const bare: number[] = [];
  while (pauses.length < SNAPSHOTS) {
    const { mtimeMs } = statSync(path);
    const times: number[] = [];
    // A repeated key keeps the number of cards as it is.
    while (statSync(path).mtimeMs === mtimeMs) {
      times.push(await daemon.call("inbox.alert", { ...alertNumber(times.length), key: "one" }));
      assert.ok(times.length < MOST_WRITES, "No snapshot was written.");
    }
    times.push(await daemon.call("host.status"));
    pauses.push(Math.max(...times));
    bare.push(writeMs(readFileSync(path)));
  }
  await daemon.stop();
  return { value: median(pauses), bareMs: median(bare) };
}

function writeMs(bytes: Buffer): number {
  const path = join(scratchFolder(), "copy");
  const startedAt = performance.now();
  systemDisk.write(path, bytes);
  systemDisk.sync(path);
  return performance.now() - startedAt;
}

export async function measure(): Promise<Figure[]> {
  const { value, bareMs } = await pausesAt(1);
  const baseline = { name: "writing and syncing its bytes", value: bareMs };
  const figure = { name: "Host pause for a snapshot", unit: "ms", value, baseline, target: { atMost: 50 } };
  return [figure, tenfold(figure, (await pausesAt(10)).value)];
}
