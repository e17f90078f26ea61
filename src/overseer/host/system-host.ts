import { systemClock } from "../base/clock";
import { KEEPER_PACE_MS } from "../schedules/keeper";
import { systemDisk } from "../store/disk";
import { type Host, type HostOptions, startHost } from "./host";
import type { Lock } from "./lock";

/** A host on this process's environment, and the real clock and disk. */
export function startSystemHost(lock: Lock, options: Omit<HostOptions, "env" | "clock" | "disk">): Promise<Host> {
  const system = { env: process.env, clock: systemClock, disk: systemDisk, keeperPaceMs: KEEPER_PACE_MS };
  return startHost(lock, { ...options, ...system });
}
