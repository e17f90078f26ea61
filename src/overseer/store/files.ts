import { dirname, join } from "node:path";
import type { Disk } from "./disk";

export const NEWLINE = 0x0a;

/** One name for each folder, so that crashes cannot pile up half-written files. */
const UNFINISHED_NAME = "unfinished.tmp";

export function readIfPresent(disk: Disk, path: string): Buffer | undefined {
  return disk.sizeBytes(path) === undefined ? undefined : disk.read(path);
}

/** After a crash at any moment, the file holds either what it held before or all of `bytes`. */
export function replaceFile(disk: Disk, path: string, bytes: Uint8Array): void {
  const unfinished = join(dirname(path), UNFINISHED_NAME);
  try {
    disk.write(unfinished, bytes);
    disk.sync(unfinished);
    disk.rename(unfinished, path);
  } catch (error) {
    try {
      disk.remove(unfinished);
    } catch {
      // This only frees room sooner: the next replacement overwrites the file.
    }
    throw error;
  }
  disk.syncFolder(dirname(path));
}

/** Appends a line with no sync. A torn last line is ended first, so that it cannot swallow this one. */
export function appendLine(disk: Disk, path: string, line: string): void {
  const sizeBytes = disk.sizeBytes(path) ?? 0;
  if (sizeBytes === 0) disk.makeFolder(dirname(path));
  const torn = sizeBytes > 0 && disk.readPart(path, sizeBytes - 1, sizeBytes)[0] !== NEWLINE;
  disk.append(path, Buffer.from(`${torn ? "\n" : ""}${line}\n`));
}
