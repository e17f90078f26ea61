import { join } from "node:path";
import { z } from "zod";
import { digest } from "../base/ids";
import type { Log } from "../base/log";
import { ArchiveIndex, type StoredRow } from "./archive-index";
import type { Disk } from "./disk";
import { replaceFile } from "./files";
import { seal, unseal } from "./sealed-lines";
import { storedValue } from "./values";

const FILE_NAME = /^(\d{12,})-(\d{12,})-[0-9a-f]{12}\.rows$/;

const archivedRow = z.object({ seq: z.int() }).catchall(storedValue);
export type ArchivedRow = StoredRow & { seq: number };

export interface ArchiveFile {
  readonly name: string;
  readonly lowestSeq: number;
  readonly highestSeq: number;
}

/** One table's archive: a file for each batch of rows. Their ranges may overlap, and no row is in two of them. */
export class ArchiveFiles {
  private readonly index: ArchiveIndex;
  private readonly reportedAsDamaged = new Set<string>();

  constructor(
    private readonly disk: Disk,
    private readonly folder: string,
    private readonly log: Log | undefined,
  ) {
    this.index = new ArchiveIndex(disk, folder);
  }

  /** Highest `seq` first. */
  list(): ArchiveFile[] {
    const files = this.disk.list(this.folder).flatMap((name) => {
      const [, lowest, highest] = FILE_NAME.exec(name) ?? [];
      return lowest ? [{ name, lowestSeq: Number(lowest), highestSeq: Number(highest) }] : [];
    });
    return files.sort((a, b) => b.highestSeq - a.highestSeq);
  }

  /** The file's rows, or none without opening it when it cannot hold a row with the values in `equal`. */
  read(file: ArchiveFile, equal: StoredRow): ArchivedRow[] {
    if (!this.index.mayHold(file.name, equal)) return [];
    const lines = this.linesOf(file);
    const rows = lines.flatMap((line) => rowOf(line) ?? []);
    if ((rows.length < lines.length || rows.length === 0) && !this.reportedAsDamaged.has(file.name)) {
      this.reportedAsDamaged.add(file.name);
      const path = join(this.folder, file.name);
      this.log?.("error", `${path} is damaged, and some of its rows are left out. Copy it back from a backup.`);
    }
    return rows;
  }

  /** `rows` are in order of `seq`, and must be durable in the database until this returns. */
  add(rows: readonly ArchivedRow[]): void {
    this.disk.makeFolder(this.folder);
    this.dropCopiesOf(rows.map(({ seq }) => seq));
    const text = rows.map((row) => `${seal(row)}\n`).join("");
    const range = [rows.at(0), rows.at(-1)].map((row) => String(row?.seq).padStart(12, "0")).join("-");
    const name = `${range}-${digest(text).slice(0, 12)}.rows`;
    replaceFile(this.disk, join(this.folder, name), Buffer.from(text));
    this.index.add(name, rows);
  }

  /** A move that was cut short leaves copies of rows that the database still holds, and may since have changed. */
  private dropCopiesOf(seqs: readonly number[]): void {
    const moving = new Set<number | undefined>(seqs);
    for (const file of this.list()) {
      if (!seqs.some((seq) => seq >= file.lowestSeq && seq <= file.highestSeq)) continue;
      const lines = this.linesOf(file);
      const kept = lines.filter((line) => !moving.has(rowOf(line)?.seq));
      if (kept.length === lines.length) continue;
      const path = join(this.folder, file.name);
      if (kept.length === 0) this.disk.remove(path);
      else replaceFile(this.disk, path, Buffer.from(`${kept.join("\n")}\n`));
    }
  }

  private linesOf(file: ArchiveFile): string[] {
    return this.disk.read(join(this.folder, file.name)).toString().split("\n").filter(Boolean);
  }
}

function rowOf(line: string): ArchivedRow | undefined {
  return archivedRow.safeParse(unseal(line)).data;
}
