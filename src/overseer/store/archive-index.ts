import { createHash } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import type { Disk } from "./disk";
import { appendLine, readIfPresent } from "./files";
import { seal, unseal } from "./sealed-lines";
import type { StoredValue } from "./values";

export type StoredRow = Record<string, StoredValue>;

const INDEX_NAME = "index";
// About 1% of false matches at 3,000 distinct values, which is a full file of a ten-column table.
const FILTER_BYTES = 4096;

const indexEntry = z.object({ name: z.string(), columns: z.array(z.string()), filter: z.base64() });

/**
 * A Bloom filter of each archive file's values, so that a filtered page opens only the files that may match.
 * It is only a shortcut: a file with no entry is always opened.
 */
export class ArchiveIndex {
  private entries: Map<string, { columns: string[]; filter: Buffer }> | undefined;
  private readonly path: string;

  constructor(
    private readonly disk: Disk,
    folder: string,
  ) {
    this.path = join(folder, INDEX_NAME);
  }

  add(name: string, rows: readonly StoredRow[]): void {
    const filter = Buffer.alloc(FILTER_BYTES);
    for (const key of new Set(rows.flatMap(keysOf))) {
      for (const bit of bitsOf(key)) filter.writeUInt8(filter.readUInt8(bit >> 3) | (1 << (bit & 7)), bit >> 3);
    }
    const columns = Object.keys(rows[0] ?? {});
    appendLine(this.disk, this.path, seal({ name, columns, filter: filter.toString("base64") }));
    this.entries?.set(name, { columns, filter });
  }

  mayHold(name: string, equal: StoredRow): boolean {
    return Object.entries(equal).every(([column, value]) => {
      this.entries ??= this.read();
      const entry = this.entries.get(name);
      // A column that was added after the file was written has its default there, which the filter never saw.
      if (!entry?.columns.includes(column)) return true;
      return bitsOf(keyOf(column, value)).every((bit) => entry.filter.readUInt8(bit >> 3) & (1 << (bit & 7)));
    });
  }

  private read() {
    const lines = readIfPresent(this.disk, this.path)?.toString().split("\n") ?? [];
    const entries = lines.flatMap((line) => indexEntry.safeParse(unseal(line)).data ?? []);
    return new Map(
      entries.map(({ name, columns, filter }) => [name, { columns, filter: Buffer.from(filter, "base64") }]),
    );
  }
}

function keysOf(row: StoredRow): string[] {
  return Object.entries(row).map(([column, value]) => keyOf(column, value));
}

function keyOf(column: string, value: StoredValue): string {
  return JSON.stringify([column, value]);
}

function bitsOf(key: string): number[] {
  const hash = createHash("sha256").update(key).digest();
  return [0, 2, 4, 6].map((offset) => hash.readUInt16BE(offset) % (FILTER_BYTES * 8));
}
