// The layout is that of gitformat-index(5), for version 2 with SHA-1.
const HEADER = "DIRC\0\0\0\x02";
const FIRST_ENTRY_AT = 12;
const [MODE_AT, FLAGS_AT, NAME_AT] = [24, 60, 62];
const CHECKSUM_BYTES = 20;
const FILE_OR_LINK = [0o10, 0o12];
const ASSUME_UNCHANGED_OR_EXTENDED = 0xc000;
const NAME_LENGTH = 0xfff;

/**
 * Whether an index surely has no submodule, and no entry that git was told not to look at. Knowing that saves a process.
 * Any other layout, such as a split index or SHA-256, gives false, and is left to git.
 */
export function isPlainIndex(index: Buffer): boolean {
  const end = index.length - CHECKSUM_BYTES;
  if (end < FIRST_ENTRY_AT || index.toString("latin1", 0, HEADER.length) !== HEADER) return false;
  let at = FIRST_ENTRY_AT;
  for (let entries = index.readUInt32BE(HEADER.length); entries > 0; entries--) {
    if (at + NAME_AT > end) return false;
    const flags = index.readUInt16BE(at + FLAGS_AT);
    const nameEnd = NAME_AT + (flags & NAME_LENGTH);
    if (flags & ASSUME_UNCHANGED_OR_EXTENDED || index[at + nameEnd] !== 0) return false;
    if (!FILE_OR_LINK.includes(index.readUInt32BE(at + MODE_AT) >> 12)) return false;
    // NULs pad each entry to a multiple of eight bytes.
    at += (nameEnd + 8) & ~7;
  }
  // An extension whose name begins with a capital is only a cache.
  while (at < end && /[A-Z]/.test(index.toString("latin1", at, at + 1))) at += 8 + index.readUInt32BE(at + 4);
  return at === end;
}
