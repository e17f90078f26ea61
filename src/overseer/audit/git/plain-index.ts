import { existsSync, readFileSync } from "node:fs";

// The layout is that of gitformat-index(5), for version 2 with SHA-1.
const HEADER = "DIRC\0\0\0\x02";
const FIRST_ENTRY_AT = 12;
const [MODE_AT, ID_AT, FLAGS_AT, NAME_AT] = [24, 40, 60, 62];
export const ID_BYTES = 20;
const FILE_OR_LINK = [0o10, 0o12];
const ASSUME_UNCHANGED_OR_EXTENDED = 0xc000;
const STAGE = 0x3000;
const NAME_LENGTH = 0xfff;

export interface PlainIndex {
  hasConflicts: boolean;
  /** In git's order. A path has one character a byte. */
  entry(position: number): { path: string; mode: string; id: string } | undefined;
  /** The folders whose hash git still knows, by their path with its last slash, and how many entries each covers. */
  knownTrees(): Map<string, { id: string; entries: number }>;
}

export function readPlainIndex(file: string): PlainIndex | undefined {
  return existsSync(file) ? plainIndex(readFileSync(file)) : undefined;
}

/**
 * An index that surely has no submodule, and no entry that git was told not to look at. Reading it here saves processes.
 * Any other layout, such as a split index or SHA-256, gives nothing, and is left to git.
 */
export function plainIndex(index: Buffer): PlainIndex | undefined {
  const end = index.length - ID_BYTES;
  if (end < FIRST_ENTRY_AT || index.toString("latin1", 0, HEADER.length) !== HEADER) return undefined;
  const view = new DataView(index.buffer, index.byteOffset, index.length);
  const starts: number[] = [];
  let [at, hasConflicts, treeCache] = [FIRST_ENTRY_AT, false, ""];
  for (let entries = view.getUint32(HEADER.length); entries > 0; entries--) {
    if (at + NAME_AT > end) return undefined;
    const flags = view.getUint16(at + FLAGS_AT);
    const nameEnd = NAME_AT + (flags & NAME_LENGTH);
    if (flags & ASSUME_UNCHANGED_OR_EXTENDED || index[at + nameEnd] !== 0) return undefined;
    if (!FILE_OR_LINK.includes(view.getUint32(at + MODE_AT) >> 12)) return undefined;
    if (flags & STAGE) hasConflicts = true;
    starts.push(at);
    // NULs pad each entry to a multiple of eight bytes.
    at += (nameEnd + 8) & ~7;
  }
  // An extension whose name begins with a capital is only a cache.
  while (at < end && /[A-Z]/.test(index.toString("latin1", at, at + 1))) {
    const next = at + 8 + view.getUint32(at + 4);
    if (index.toString("latin1", at, at + 4) === "TREE") treeCache = index.toString("latin1", at + 8, next);
    at = next;
  }
  if (at !== end) return undefined;
  return {
    hasConflicts,
    knownTrees: () => treesIn(treeCache),
    entry(position) {
      const start = starts[position];
      if (start === undefined) return undefined;
      const nameEnd = start + NAME_AT + (view.getUint16(start + FLAGS_AT) & NAME_LENGTH);
      return {
        path: index.toString("latin1", start + NAME_AT, nameEnd),
        mode: view.getUint32(start + MODE_AT).toString(8),
        id: index.toString("hex", start + ID_AT, start + FLAGS_AT),
      };
    },
  };
}

/** Each folder is followed by its subfolders. One whose count is negative has changed, and has no hash. */
function treesIn(cache: string): ReturnType<PlainIndex["knownTrees"]> {
  const trees: ReturnType<PlainIndex["knownTrees"]> = new Map();
  const head = /([^\0]*)\0(-?\d+) (\d+)\n/y;
  const parents: string[] = [];
  for (let found = head.exec(cache); found; found = head.exec(cache)) {
    const parent = parents.pop();
    const [path, entries] = [parent === undefined ? "" : `${parent}${found[1]}/`, Number(found[2])];
    for (let left = Math.min(Number(found[3]), cache.length); left > 0; left--) parents.push(path);
    if (entries < 0) continue;
    trees.set(path, { entries, id: hexOf(cache.slice(head.lastIndex, head.lastIndex + ID_BYTES)) });
    head.lastIndex += ID_BYTES;
  }
  return trees;
}

export function hexOf(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString("hex");
}
