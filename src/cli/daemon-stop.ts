import { setTimeout as delay } from "node:timers/promises";
import type { HostClient } from "../overseer/api/client";
import { SECOND_MS } from "../overseer/base/clock";
import { codeOf, OverseerError } from "../overseer/base/errors";
import { lineageOf, type ProcessId, stillRunning } from "../overseer/base/process-table";
import { print } from "./output";
import { waitingDaemons } from "./waiting-daemons";

const STOP_LIMIT_MS = 30 * SECOND_MS;

/** Stops the daemon that is the host or, when a window is, those that wait to take over. Returns when they are gone. */
export async function stopDaemon(client: HostClient): Promise<void> {
  const stopping = await askToStop(client);
  const giveUpAt = performance.now() + STOP_LIMIT_MS;
  while ((await stillRunning(stopping)).length > 0) {
    if (performance.now() > giveUpAt) {
      throw new OverseerError("not-responding", `The daemon (process ${stopping[0]?.pid}) is still stopping.`);
    }
    await delay(50);
  }
  print("The daemon has stopped.");
}

async function askToStop(client: HostClient): Promise<ProcessId[]> {
  try {
    // Not repeated with the next host, which may be another daemon.
    const { pid } = await client.call("host.stop", {}, { noHostMs: 0, lostHostMs: 0 });
    return (await lineageOf(pid)).slice(0, 1);
  } catch (error) {
    const waiting = codeOf(error) === "refused" ? await waitingDaemons(client.home) : [];
    if (waiting.length === 0) throw error;
    for (const { pid } of waiting) process.kill(pid, "SIGTERM");
    return waiting;
  }
}
