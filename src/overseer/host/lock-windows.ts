import { realpathSync } from "node:fs";
import { codeOf } from "../base/errors";
import { digest } from "../base/ids";
import { holdAddress, type LockMethod, staysInPlace } from "./lock-method";

/**
 * A named pipe, which only one process can create. Waiters poll: connecting to a frozen holder would tie up one of
 * Node's few pool threads, and a frozen waiter's connection would keep a dead holder's pipe in being.
 */
export const windowsLock: LockMethod = {
  async take(home) {
    try {
      const pipe = await holdAddress(`\\\\.\\pipe\\overseer-${digest(realpathSync.native(home).toLowerCase())}`);
      return { ...pipe, isHeld: staysInPlace(home) };
    } catch (error) {
      if (codeOf(error) === "EADDRINUSE") return undefined;
      throw error;
    }
  },
};
