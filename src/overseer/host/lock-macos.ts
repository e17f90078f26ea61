import { closeSync, constants, openSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../base/errors";
import { type LockMethod, staysInPlace } from "./lock-method";

/** From <sys/fcntl.h>. Node does not export it, but passes it on. */
const O_EXLOCK = 0x20;

/** An advisory lock on a file that is never removed. Node closes a worker's descriptors when the worker ends. */
export const macosLock: LockMethod = {
  async take(home) {
    const flags = constants.O_RDWR | constants.O_CREAT | constants.O_NONBLOCK | O_EXLOCK;
    const path = join(home, "host.lock");
    try {
      const descriptor = openSync(path, flags, 0o600);
      return { isHeld: staysInPlace(path), release: async () => closeSync(descriptor) };
    } catch (error) {
      if (codeOf(error) === "EAGAIN") return undefined;
      throw error;
    }
  },
};
