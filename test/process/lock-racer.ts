// A process or worker that takes a home's lock when told to, for lock.test.ts.
import { spawn } from "node:child_process";
import { parentPort } from "node:worker_threads";
import { type Lock, tryLock, waitForLock } from "../../src/overseer/host/lock";

let lock: Lock | undefined;

const orders = {
  async try(home: string) {
    lock = await tryLock(home);
    return lock !== undefined;
  },
  async wait(home: string) {
    lock = await waitForLock(home, new AbortController().signal);
    return true;
  },
  async release() {
    await lock?.release();
    return true;
  },
  async spawn() {
    return spawn("sleep", ["60"], { stdio: "ignore" }).pid;
  },
};

(parentPort ?? process).on("message", async ({ order, home }: { order: keyof typeof orders; home: string }) => {
  const answer = await orders[order](home).catch(String);
  if (parentPort) parentPort.postMessage(answer);
  else process.send?.(answer);
});
process.on("disconnect", () => process.exit());
