import { dirname, join } from "node:path";
import { SECOND_MS } from "../overseer/base/clock";
import { messageOf } from "../overseer/base/errors";
import type { Log } from "../overseer/base/log";
import { tryLock, waitForLock } from "../overseer/host/lock";
import { startSystemHost } from "../overseer/host/system-host";
import { extensionPresence } from "../overseer/install/extension-presence";
import { writeLauncher } from "../overseer/install/launcher";
import { thisMachine } from "../overseer/install/machine";
import { removeTraces } from "../overseer/install/traces";
import type { Installation } from "./host-commands";
import { print, printError, printRemoval } from "./output";
import { noteWaiting } from "./waiting-daemons";

const PRESENCE_GAP_MS = 5 * SECOND_MS;
// Any failure makes the service manager start the launcher again, which by then names the new version.
const RESTART_CODE = 75;

// The service manager leaves it stopped, for its launcher went with the home.
const EVICTED_CODE = 2;

const log: Log = (level, message) => (level === "info" ? print(message) : printError(message));

interface Ending {
  because: string;
  exitCode?: number;
  afterwards?(): unknown;
}

/** Runs the host with no editor, until it is stopped or its extension goes. */
export async function runDaemon(installation: Installation, onHosting: () => void): Promise<number> {
  const stop = new AbortController();
  let ending: Ending = { because: "the daemon was stopped" };
  const stopped = new Promise((resolve) => stop.signal.addEventListener("abort", resolve));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
  process.on("unhandledRejection", (error) => log("error", messageOf(error)));
  // Losing its terminal or its log reader must not end it without its agents.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error").on("error", () => {});
  const watch = setInterval(() => {
    const found = endingForExtension(installation);
    if (!found) return;
    ending = found;
    stop.abort();
  }, PRESENCE_GAP_MS);

  try {
    const lock = await takeLock(installation.home, stop.signal);
    if (lock) {
      const host = await startSystemHost(lock, { ...installation, runtime: process.execPath, kind: "daemon", log });
      onHosting();
      const evicted = host.evicted.then((because) => {
        ending = { because, exitCode: EVICTED_CODE };
      });
      await Promise.race([stopped, host.stopRequested, evicted]);
      await host.stop(ending.because);
    }
    print(`Stopped, because ${ending.because}.`);
    await ending.afterwards?.();
    return ending.exitCode ?? 0;
  } finally {
    clearInterval(watch);
  }
}

/** Undefined when it was stopped while it waited. */
async function takeLock(home: string, stopped: AbortSignal) {
  const free = await tryLock(home);
  if (free) return free;
  // A full disk must not keep it from standing by.
  const doneWaiting = await noteWaiting(home).catch((error: unknown) => {
    log("warn", `"overseer daemon stop" will not find this daemon while it waits. ${messageOf(error)}`);
    return () => {};
  });
  print(`Another host has ${home}. Waiting to take over.`);
  try {
    return await waitForLock(home, stopped);
  } catch (error) {
    if (stopped.aborted) return undefined;
    throw error;
  } finally {
    doneWaiting();
  }
}

function endingForExtension({ home, cliPath }: Installation): Ending | undefined {
  const presence = extensionPresence(dirname(dirname(cliPath)), home);
  if (presence.state === "replaced") {
    const launcher = { home, runtime: process.execPath, cliPath: join(presence.extensionRoot, "dist", "cli.js") };
    return { because: "the extension was updated", exitCode: RESTART_CODE, afterwards: () => writeLauncher(launcher) };
  }
  if (presence.state === "installed") return undefined;
  return {
    because: "the extension was uninstalled",
    afterwards: async () => printRemoval(await removeTraces({ home, ...thisMachine() })),
  };
}
