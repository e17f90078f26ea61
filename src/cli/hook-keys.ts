import { execFileSync } from "node:child_process";
import { realpathSync, statSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS } from "../overseer/base/clock";

const POLL_MS = 100;
// Linux moves a terminal's access time only in steps of 8 seconds.
const SET_BACK_MS = 16 * SECOND_MS;

/**
 * Watches for input to a process's terminal as `who` does, by the device's access time, which shows no key's content.
 * The editor does not say when the person clicks back into a terminal. Undefined where this cannot be done.
 */
export function watchForKeys(pid: number): (() => Promise<void>) | undefined {
  try {
    const device = terminalOf(pid);
    if (!/^\/dev\/(?:pts\/|ttys)\d+$/.test(device)) return undefined;
    utimesSync(device, new Date(Date.now() - SET_BACK_MS), statSync(device).mtime);
    const readAt = () => statSync(device, { throwIfNoEntry: false })?.atimeMs;
    const before = readAt();
    return async () => {
      while (readAt() === before) await sleep(POLL_MS, undefined, { ref: false });
    };
  } catch {
    return undefined;
  }
}

function terminalOf(pid: number): string {
  if (process.platform === "linux") return realpathSync(`/proc/${pid}/fd/0`);
  return `/dev/${execFileSync("/bin/ps", ["-o", "tty=", "-p", String(pid)], { encoding: "utf8" }).trim()}`;
}
