import type { Clock } from "../base/clock";
import type { Log } from "../base/log";
import { systemDisk } from "./disk";
import { appendLine } from "./files";

const ROTATE_AT_BYTES = 10 * 1024 * 1024;
const MESSAGE_LIMIT = 100_000;

/** Appends to `path`, which becomes `path.1` at 10 MB. It never throws, since there is nowhere to report that. */
export function openLogFile(path: string, clock: Clock): Log {
  return (level, message) => {
    try {
      const shown = message.length > MESSAGE_LIMIT ? `${message.slice(0, MESSAGE_LIMIT)}… (cut)` : message;
      // Indented, so that text from an agent cannot pass for an entry of ours.
      const line = `${new Date(clock.now()).toISOString()} ${level} ${shown.replace(/\r\n|[\r\n]/g, "\n    ")}`;
      const sizeBytes = systemDisk.sizeBytes(path) ?? 0;
      if (sizeBytes + Buffer.byteLength(line) >= ROTATE_AT_BYTES) systemDisk.rename(path, `${path}.1`);
      appendLine(systemDisk, path, line);
    } catch {
      // The entry is dropped, and the next one tries again.
    }
  };
}
