import { setTimeout as delay } from "node:timers/promises";
import type { HostClient } from "../overseer/api/client";
import { type Endpoint, readEndpoint } from "../overseer/api/endpoint";
import { SECOND_MS } from "../overseer/base/clock";
import { codeOf, OverseerError } from "../overseer/base/errors";
import { lineageOf, type ProcessId, stillRunning } from "../overseer/base/process-table";
import { print } from "./output";
import { waitingDaemons } from "./waiting-daemons";

const STOP_LIMIT_MS = 30 * SECOND_MS;

/** Stops the daemon that is the host or, when a window is, those that wait to take over. Returns when they are gone. */
export async function stopDaemon(client: HostClient): Promise<void> {
  const waiting = await waitingDaemons(client.home);
  const stopping = await askToStop(client, waiting);
  const giveUpAt = performance.now() + STOP_LIMIT_MS;
  while ((await stillRunning(stopping)).length > 0) {
    if (performance.now() > giveUpAt) {
      throw new OverseerError("not-responding", `The daemon (process ${stopping[0]?.pid}) is still stopping.`);
    }
    await delay(50);
  }
  const next = waiting.find((each) => !stopping.some(({ pid }) => pid === each.pid));
  print(`The daemon has stopped.${next ? ` Another (process ${next.pid}) was waiting, and takes over.` : ""}`);
}

async function askToStop(client: HostClient, waiting: ProcessId[]): Promise<ProcessId[]> {
  try {
    // Not repeated with the next host, which may be another daemon.
    const { pid } = await client.call("host.stop", {}, { noHostMs: 0, lostHostMs: 0 });
    return (await lineageOf(pid)).slice(0, 1);
  } catch (error) {
    const daemons = await stillRunning(daemonsToSignal(codeOf(error), readEndpoint(client.home), waiting));
    if (daemons.length === 0) throw error;
    for (const { pid } of daemons) process.kill(pid, "SIGTERM");
    return daemons;
  }
}

function daemonsToSignal(errorCode: string | undefined, host: Endpoint | undefined, waiting: ProcessId[]): ProcessId[] {
  if (errorCode === "forbidden") return [];
  if (errorCode === "no-host" || host?.kind !== "daemon") return waiting;
  // It cannot be asked, and stopping it is the very advice that the person was given.
  return errorCode === "version" ? [host] : [];
}
