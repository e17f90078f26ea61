// The entry of the worker thread in which a window waits for the lock, and then runs the host.

import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { parentPort, workerData } from "node:worker_threads";
import { loadCompiled } from "../base/compiled-code";
import { messageOf } from "../base/errors";
import { waitForLock } from "./lock";
import { type WorkerMessage, workerOptions } from "./worker-messages";

const tell = (message: WorkerMessage) => parentPort?.postMessage(message);

async function hostWhenFree(): Promise<void> {
  const options = workerOptions.parse(workerData);
  const stop = new AbortController();
  const stopAsked = new Promise((resolve) => parentPort?.once("message", resolve)).then(() => stop.abort());
  const lock = await waitForLock(options.home, stop.signal);
  // Most windows never get this far, and never load the product.
  const bundle = fileURLToPath(new URL("host.cjs", import.meta.url));
  const { exports, keepCode } = loadCompiled<{ hosting: typeof import("./system-host") }>(
    bundle,
    createRequire(bundle),
  );
  const host = await exports.hosting.startSystemHost(lock, {
    ...options,
    kind: "window",
    log: (level, message) => tell({ type: "log", level, message }),
  });
  tell({ type: "hosting" });
  keepCode();
  const evicted = await Promise.race([stopAsked, host.evicted]);
  if (evicted) return tell({ type: "failed", message: `The host stopped, because ${evicted}. Another is starting.` });
  await host.stop("the last editor window was closed");
}

// A stray rejection must not take the fleet down with it.
process.on("unhandledRejection", (error) => tell({ type: "log", level: "error", message: messageOf(error) }));

hostWhenFree()
  .catch((error: unknown) => tell({ type: "failed", message: messageOf(error) }))
  .finally(() => process.exit());
