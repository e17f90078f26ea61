import { execFileSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { type Figure, median } from "./support/figure";
import { alertNumber, copyOf, fleetHome, type Scale, tenfold } from "./support/fleet";
import { type Server, startBareServer, startDaemon } from "./support/servers";

const ROUNDS = 7;
// Nearly the most that a journal holds, since a snapshot is due after 1,000.
const WRITES_BEFORE_CRASH = 990;

async function startMs(starting: Promise<Server>): Promise<number> {
  const server = await starting;
  await server.stop();
  return server.startMs;
}

async function homesAt(scale: Scale) {
  const [clean, crashed] = [(await fleetHome(scale)).home, (await fleetHome(scale)).home];
  const daemon = await startDaemon(crashed);
  for (let write = 0; write < WRITES_BEFORE_CRASH; write++) await daemon.call("inbox.alert", alertNumber(write));
  await daemon.stop("SIGKILL");
  const asItCrashed = copyOf(crashed);
  function startAfterCrash() {
    // As a real crash leaves it: in the same place, so that the launcher is still right, and with its files on disk.
    rmSync(crashed, { recursive: true });
    renameSync(copyOf(asItCrashed), crashed);
    execFileSync("sync");
    return startDaemon(crashed);
  }
  return [() => startDaemon(clean), startAfterCrash];
}

export async function measure(): Promise<Figure[]> {
  const starts = [startBareServer, ...(await homesAt(1)), ...(await homesAt(10))];
  const times = starts.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [at, start] of starts.entries()) times[at].push(await startMs(start()));
  const [bareMs, cleanMs, crashedMs, largeCleanMs, largeCrashedMs] = times.map(median);
  const common = { unit: "ms", baseline: { name: "bare server", value: bareMs } };
  const clean = { ...common, name: "Host start to first answer", value: cleanMs, target: { times: 6 } };
  const crashed = { ...common, name: "Host start after a crash", value: crashedMs, target: { times: 8 } };
  return [clean, tenfold(clean, largeCleanMs), crashed, tenfold(crashed, largeCrashedMs)];
}
