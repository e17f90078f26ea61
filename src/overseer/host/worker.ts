// The entry of the worker thread in which a window runs the host.
import { parentPort, workerData } from "node:worker_threads";
import { systemClock } from "../base/clock";
import { messageOf } from "../base/errors";
import { tryLock } from "./lock";
import { type WorkerMessage, workerOptions } from "./worker-messages";

const tell = (message: WorkerMessage) => parentPort?.postMessage(message);

async function hostIfFree(): Promise<void> {
  const options = workerOptions.parse(workerData);
  const stopAsked = new Promise((resolve) => parentPort?.once("message", resolve));
  const lock = await tryLock(options.home);
  if (!lock) return tell({ type: "lock-held" });
  // Most windows never get this far, and never load the product.
  const [{ startHost }, { systemDisk }] = await Promise.all([import("./host"), import("../store/disk")]);
  const host = await startHost(lock, {
    ...options,
    kind: "window",
    env: process.env,
    clock: systemClock,
    disk: systemDisk,
    log: (level, message) => tell({ type: "log", level, message }),
  });
  tell({ type: "hosting" });
  await stopAsked;
  await host.stop("the last editor window was closed");
}

// A stray rejection must not take the fleet down with it.
process.on("unhandledRejection", (error) => tell({ type: "log", level: "error", message: messageOf(error) }));

hostIfFree()
  .catch((error: unknown) => tell({ type: "failed", message: messageOf(error) }))
  .finally(() => process.exit());
