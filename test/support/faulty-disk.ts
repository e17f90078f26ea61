import { basename, dirname } from "node:path";
import type { Disk } from "../../src/overseer/store/disk";

const CHANGING_STEPS = ["makeFolder", "write", "append", "truncate", "sync", "syncFolder", "rename", "remove"] as const;

export interface Step {
  name: (typeof CHANGING_STEPS)[number];
  path: string;
  perform(): void;
  /** Writes the first half of the bytes. For any other step, it does nothing. */
  performHalf(): void;
}

/** Hands each step that changes `disk` to `decide`, which may perform it, tear it, throw, or all three. */
export function intercept(disk: Disk, decide: (step: Step) => void): Disk {
  const steps = CHANGING_STEPS.map((name) => [
    name,
    (path, argument) =>
      decide({
        name,
        path,
        perform: () => disk[name](path, argument),
        performHalf() {
          if (argument instanceof Uint8Array) disk[name](path, argument.subarray(0, argument.length >> 1));
        },
      }),
  ]);
  const reads = ["list", "sizeBytes", "read", "readPart"].map((name) => [name, (...all) => disk[name](...all)]);
  return Object.fromEntries([...steps, ...reads]);
}

export function systemError(code: string) {
  return Object.assign(new Error(`${code}: injected fault`), { code });
}

interface File {
  bytes: Buffer;
  synced: Buffer;
}

/** What is left of unsynced work when the power goes. */
export interface PowerLoss {
  contents: "lost" | "torn" | "kept";
  /** With "newest", a folder keeps only its last unsynced change, as a disk that reorders writes may. */
  names: "lost" | "newest" | "kept";
}

/** A disk in memory that knows what has been synced, and can run out of room. Folders cost nothing and never vanish. */
export class MemoryDisk implements Disk {
  capacityBytes = Infinity;
  private files = new Map<string, File>();
  private syncedNames = new Map<string, File>();
  private unsyncedNames: { folder: string; apply(names: Map<string, File>): unknown }[] = [];
  private folders = new Set<string>();

  get usedBytes() {
    return [...this.files.values()].reduce((sum, file) => sum + file.bytes.length, 0);
  }

  /** Every file, to compare before and after. */
  contents() {
    return new Map([...this.files].map(([path, file]) => [path, file.bytes]));
  }

  /** What another process would find after a power cut now. This disk is left as it is. */
  afterPowerLoss({ contents, names }: PowerLoss) {
    const surviving = new Map(this.syncedNames);
    const newest = new Map(this.unsyncedNames.map((change) => [change.folder, change]));
    for (const change of { lost: [], newest: newest.values(), kept: this.unsyncedNames }[names])
      change.apply(surviving);
    const disk = new MemoryDisk();
    for (const [path, { bytes, synced }] of surviving) {
      const torn = bytes.subarray(0, (synced.length + bytes.length) >> 1);
      const left = { lost: synced, torn, kept: bytes }[contents];
      disk.files.set(path, { bytes: left, synced: left });
    }
    disk.syncedNames = new Map(disk.files);
    disk.folders = new Set(this.folders);
    return disk;
  }

  list(folder: string) {
    return [...this.files.keys(), ...this.folders].filter((path) => dirname(path) === folder).map((p) => basename(p));
  }

  sizeBytes(path: string) {
    return this.files.get(path)?.bytes.length;
  }

  read(path: string) {
    return Buffer.from(this.file(path).bytes);
  }

  readPart(path: string, start: number, end: number) {
    return Buffer.from(this.file(path).bytes.subarray(start, end));
  }

  makeFolder(folder: string) {
    for (let path = folder; path !== dirname(path); path = dirname(path)) this.folders.add(path);
  }

  write(path: string, bytes: Uint8Array) {
    if (this.files.has(path)) this.truncate(path, 0);
    this.append(path, bytes);
  }

  append(path: string, bytes: Uint8Array) {
    if (!this.folders.has(dirname(path))) throw systemError("ENOENT");
    const file = this.files.get(path) ?? { bytes: Buffer.alloc(0), synced: Buffer.alloc(0) };
    if (!this.files.has(path)) this.changeNames(path, (names) => names.set(path, file));
    const room = Math.max(0, this.capacityBytes - this.usedBytes);
    file.bytes = Buffer.concat([file.bytes, bytes.subarray(0, room)]);
    if (bytes.length > room) throw systemError("ENOSPC");
  }

  truncate(path: string, sizeBytes: number) {
    this.file(path).bytes = Buffer.concat([this.file(path).bytes], sizeBytes);
  }

  sync(path: string) {
    this.file(path).synced = this.file(path).bytes;
  }

  syncFolder(folder: string) {
    for (const change of this.unsyncedNames) if (change.folder === folder) change.apply(this.syncedNames);
    this.unsyncedNames = this.unsyncedNames.filter((change) => change.folder !== folder);
  }

  rename(from: string, to: string) {
    const file = this.file(from);
    this.changeNames(to, (names) => names.set(to, file).delete(from));
  }

  remove(path: string) {
    this.folders.delete(path);
    this.changeNames(path, (names) => names.delete(path));
  }

  private changeNames(path: string, apply: (names: Map<string, File>) => unknown) {
    apply(this.files);
    this.unsyncedNames.push({ folder: dirname(path), apply });
  }

  private file(path: string) {
    const file = this.files.get(path);
    if (!file) throw systemError("ENOENT");
    return file;
  }
}
