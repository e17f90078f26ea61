import { z } from "zod";
import { quick } from "../base/quick-schema";
import type { Disk } from "./disk";
import { NEWLINE } from "./files";
import { seal, unseal } from "./sealed-lines";
import { storedValue } from "./values";

/** A statement and what was bound to it; a migration's statements have no second part. */
const change = z.tuple([z.string(), z.array(storedValue).optional()]);
export type Change = z.infer<typeof change>;

/** The transactions that shared one sync. They are one line, so a crash can tear only a journal's last line. */
const journalRecord = z.object({
  /** The store's format after these transactions. */
  format: z.int(),
  /** The number of the first transaction. */
  first: z.int(),
  transactions: z.array(z.array(change)).min(1),
});
export type JournalRecord = z.infer<typeof journalRecord>;

const anyVersionsRecord = journalRecord.pick({ format: true });

export interface JournalContents {
  /** The lines in order, without a torn tail. A damaged line has no record. */
  readonly lines: readonly { record: JournalRecord | undefined; end: number }[];
  readonly newestFormat: number;
}

/** A journal is named for the first transaction that it holds, or will hold. */
export function journalName(first: number): string {
  return `${String(first).padStart(12, "0")}.journal`;
}

/** The first number of each journal in the folder, oldest first. */
export function listJournals(disk: Disk, folder: string): number[] {
  const names = disk.list(folder).filter((name) => /^\d{12}\.journal$/.test(name));
  return names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
}

export function encodeRecord(record: JournalRecord): Buffer {
  return Buffer.from(`${seal(record)}\n`);
}

export function parseJournal(bytes: Buffer): JournalContents {
  const lines: JournalContents["lines"][number][] = [];
  let newestFormat = 0;
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE) + 1; end > 0; end = bytes.indexOf(NEWLINE, end) + 1) {
    const value = unseal(bytes.toString("utf8", start, end - 1));
    const record = quick(journalRecord).safeParse(value).data;
    newestFormat = Math.max(newestFormat, (record ?? anyVersionsRecord.safeParse(value).data)?.format ?? 0);
    lines.push({ record, end });
    start = end;
  }
  // A whole record whose newline became something else was damaged after it was written; it was not torn.
  if (unseal(bytes.toString("utf8", start, bytes.length - 1))) lines.push({ record: undefined, end: bytes.length });
  return { lines, newestFormat };
}
