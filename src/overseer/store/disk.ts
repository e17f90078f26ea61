import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf } from "../base/errors";

/**
 * Every file operation that the store makes, one step each, so that tests can break any of them.
 * Contents are safe from power loss only after `sync`; new, renamed and removed names only after `syncFolder`.
 */
export interface Disk {
  /** The names in a folder; none when there is no such folder. */
  list(folder: string): string[];
  /** Undefined when there is no such file. */
  sizeBytes(path: string): number | undefined;
  read(path: string): Buffer;
  readPart(path: string, start: number, end: number): Buffer;
  makeFolder(folder: string): void;
  write(path: string, bytes: Uint8Array): void;
  append(path: string, bytes: Uint8Array): void;
  truncate(path: string, sizeBytes: number): void;
  sync(path: string): void;
  syncFolder(folder: string): void;
  rename(from: string, to: string): void;
  /** Removes a file or an empty folder, if it is there. */
  remove(path: string): void;
}

const FILE_MODE = 0o600;
const FOLDER_MODE = 0o700;
const RENAME_WAITS_MS = [10, 20, 40, 80, 160, 320, 640];
const onWindows = process.platform === "win32";

export const systemDisk: Disk = {
  list: (folder) => ignoring(["ENOENT", "ENOTDIR"], () => fs.readdirSync(folder)) ?? [],
  sizeBytes: (path) => fs.statSync(path, { throwIfNoEntry: false })?.size,
  read: (path) => fs.readFileSync(path),
  readPart(path, start, end) {
    const bytes = Buffer.alloc(end - start);
    const count = withFile(path, "r", (file) => fs.readSync(file, bytes, 0, bytes.length, start));
    return bytes.subarray(0, count);
  },
  makeFolder(folder) {
    if (fs.existsSync(folder)) return;
    const parent = dirname(resolve(folder));
    if (parent !== resolve(folder)) systemDisk.makeFolder(parent);
    ignoring(["EEXIST"], () => fs.mkdirSync(folder, FOLDER_MODE));
    systemDisk.syncFolder(parent);
  },
  write: (path, bytes) => fs.writeFileSync(path, bytes, { mode: FILE_MODE }),
  append: (path, bytes) =>
    withFile(path, "a", (file) => {
      for (let written = 0; written < bytes.length; ) written += fs.writeSync(file, bytes, written);
    }),
  truncate: (path, sizeBytes) => fs.truncateSync(path, sizeBytes),
  // Windows flushes only a file that is open for writing.
  sync: (path) => withFile(path, "r+", fs.fsyncSync),
  syncFolder(folder) {
    // Windows cannot sync a folder, and some network and FUSE file systems say that they cannot.
    if (!onWindows) ignoring(["EINVAL", "ENOTSUP", "ENOSYS"], () => withFile(folder, "r", fs.fsyncSync));
  },
  rename(from, to) {
    // On Windows, a virus scanner or an indexer that has either file open blocks the rename for a moment.
    retryWhileBusy(onWindows ? RENAME_WAITS_MS : [], () => fs.renameSync(from, to));
  },
  remove(path) {
    ignoring(["ENOENT"], () => (fs.lstatSync(path).isDirectory() ? fs.rmdirSync(path) : fs.unlinkSync(path)));
  },
};

export function retryWhileBusy(waitsMs: readonly number[], attempt: () => void): void {
  for (const waitMs of waitsMs) {
    const worked = ignoring(["EPERM", "EACCES", "EBUSY"], () => {
      attempt();
      return true;
    });
    if (worked) return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
  }
  attempt();
}

function withFile<Result>(path: string, flags: string, work: (file: number) => Result): Result {
  const file = fs.openSync(path, flags, FILE_MODE);
  try {
    return work(file);
  } finally {
    fs.closeSync(file);
  }
}

function ignoring<Result>(codes: readonly string[], work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (codes.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}
