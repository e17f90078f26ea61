import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import type { Log } from "../base/log";
import { type ArchivedRow, ArchiveFiles } from "./archive-files";
import { ArchivedTable, asFields, quoted } from "./archived-table";
import { parseRow } from "./columns";
import type { Disk } from "./disk";
import { diskError } from "./storage-errors";
import type { SqlValue, Store } from "./store";
import { fromStored, toStored } from "./values";

const BATCH_ROWS = 500;

export interface ArchiveOptions<Row> {
  readonly store: Store;
  readonly disk: Disk;
  /** The table's own folder: `<home>/archive/<table>`. */
  readonly folder: string;
  /** It must have `seq INTEGER PRIMARY KEY AUTOINCREMENT`. */
  readonly table: string;
  readonly row: z.ZodType<Row>;
  /** Told about damaged files. */
  readonly log?: Log;
}

export interface PageRequest {
  /** Only rows with a lower `seq`. */
  readonly before?: number;
  readonly limit: number;
  /** Only rows with these values. A column whose value is undefined is not compared. */
  readonly equal?: Readonly<Record<string, SqlValue | undefined>>;
}

/** Moves a table's old rows to files, and reads across both. While a row is in both, the database's counts. */
export class Archive<Row> {
  private readonly table: ArchivedTable;
  private readonly files: ArchiveFiles;
  private moving = false;

  constructor(private readonly options: ArchiveOptions<Row>) {
    this.table = new ArchivedTable(options.store, options.table);
    this.files = new ArchiveFiles(options.disk, options.folder, options.log);
    // A store that was restored or started afresh must not reuse the numbers of archived rows.
    const [newest] = this.onDisk("The archive cannot be read", () => this.files.list());
    if (newest) this.table.reserveUpTo(newest.highestSeq);
  }

  /**
   * Of the rows that match `where`, moves all but the newest `keep`, and returns how many it moved.
   * It waits for a whole batch (500 rows, or `keep` if that is less), so that files are few.
   */
  async moveOld({ keep, where = "TRUE" }: { keep: number; where?: string }): Promise<number> {
    if (this.moving) return 0;
    this.moving = true;
    try {
      const nth = (offset: number, order = "") =>
        this.table.findSeq(`WHERE (${where}) ${order} LIMIT 1 OFFSET ?`, [offset]);
      let moved = 0;
      while (nth(keep + Math.max(1, Math.min(keep, BATCH_ROWS)) - 1) !== undefined) {
        const count = await this.moveBatch(where, nth(keep, "ORDER BY seq DESC") ?? 0);
        if (count === 0) break;
        moved += count;
      }
      return moved;
    } finally {
      this.moving = false;
    }
  }

  /** Newest first. */
  page({ before = Number.MAX_SAFE_INTEGER, limit, equal = {} }: PageRequest): Row[] {
    const wanted = Object.entries(equal)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [this.table.columnNamed(name), toStored(value)] as const);
    const conditions = wanted.map(([column]) => ` AND ${quoted(column)} IS ?`).join("");
    const params = [before, ...wanted.map(([, value]) => fromStored(value)), limit];
    let rows = this.table.select(`WHERE seq < ?${conditions} ORDER BY seq DESC LIMIT ?`, params);
    const belongs = (row: ArchivedRow) =>
      row.seq < before &&
      wanted.every(([column, value]) => isDeepStrictEqual(row[column], value)) &&
      this.table.findSeq("WHERE seq = ?", [row.seq]) === undefined;
    this.onDisk("The archive cannot be read", () => {
      for (const file of this.files.list()) {
        if (rows.length >= limit && (rows.at(-1)?.seq ?? Infinity) > file.highestSeq) break;
        if (file.lowestSeq >= before) continue;
        const archived = this.files.read(file, Object.fromEntries(wanted)).map((row) => this.table.withDefaults(row));
        rows = [...rows, ...archived.filter(belongs)].sort((a, b) => b.seq - a.seq).slice(0, limit);
      }
    });
    return rows.map((row) => parseRow(this.options.row, asFields(row), this.options.table));
  }

  private async moveBatch(where: string, highestSeq: number): Promise<number> {
    const oldest = () =>
      this.table.select(`WHERE (${where}) AND seq <= ? ORDER BY seq LIMIT ?`, [highestSeq, BATCH_ROWS]);
    // A file must never hold what the journal may yet refuse, so only rows that outlast a sync unchanged are moved.
    const synced = new Map(oldest().map((row) => [row.seq, row]));
    await this.options.store.durable();
    const rows = oldest().filter((row) => isDeepStrictEqual(row, synced.get(row.seq)));
    if (rows.length === 0) return 0;
    this.onDisk(`Old rows of ${this.options.table} were not archived`, () => this.files.add(rows));
    const count = this.table.delete(rows.map(({ seq }) => seq));
    await this.options.store.durable();
    return count;
  }

  private onDisk<Result>(failure: string, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw diskError(failure, this.options.folder, error);
    }
  }
}
