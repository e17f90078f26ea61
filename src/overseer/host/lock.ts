import { mkdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf, OverseerError } from "../base/errors";
import { systemDisk } from "../store/disk";
import { Reserve } from "../store/reserve";
import { isDiskFull } from "../store/storage-errors";
import { linuxLock } from "./lock-linux";
import { macosLock } from "./lock-macos";
import type { Lock, LockMethod } from "./lock-method";
import { windowsLock } from "./lock-windows";

export type { Lock };

const METHODS: Partial<Record<NodeJS.Platform, LockMethod>> = {
  linux: linuxLock,
  darwin: macosLock,
  win32: windowsLock,
};

/** The pace of a waiter that cannot stay connected to the holder. */
const RETRY_MS = 100;

/** Takes the home's lock, making the home if need be. Undefined while another holds it, even a frozen one. */
export async function tryLock(home: string): Promise<Lock | undefined> {
  const lock = await withMethod(home, (method) => {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    return method.take(home).catch((error: unknown) => {
      // The lock takes a little room. Whoever gets it makes the reserve again.
      if (!isDiskFull(error)) throw error;
      new Reserve(systemDisk, home).giveUp();
      return method.take(home);
    });
  });
  if (!lock) return undefined;
  let released: Promise<void> | undefined;
  return { isHeld: () => !released && lock.isHeld(), release: () => (released ??= lock.release()) };
}

/** Takes the lock as soon as it is free. On abort it rejects with the signal's reason, and holds nothing. */
export async function waitForLock(home: string, signal: AbortSignal): Promise<Lock> {
  for (;;) {
    signal.throwIfAborted();
    const lock = await tryLock(home);
    if (lock && !signal.aborted) return lock;
    await lock?.release();
    await Promise.all([
      withMethod(home, async (method) => method.watchHolder?.(home, signal)),
      delay(RETRY_MS, undefined, { signal }).catch(() => {}),
    ]);
  }
}

async function withMethod<Result>(home: string, use: (method: LockMethod) => Promise<Result>): Promise<Result> {
  const method = METHODS[process.platform];
  if (!method)
    throw new OverseerError("refused", `Overseer cannot run on ${process.platform}. Use Linux, macOS or Windows.`);
  try {
    return await use(method);
  } catch (error) {
    throw new OverseerError(
      "storage",
      `Could not lock ${home} (${messageOf(error)}). Check that it is a folder of yours on a local disk with room, ` +
        "or set OVERSEER_HOME to one.",
      { cause: error },
    );
  }
}
