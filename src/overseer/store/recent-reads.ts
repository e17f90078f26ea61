import type { ColumnValue } from "./values";

export type Rows = readonly Readonly<Record<string, ColumnValue>>[];

const MOST_READS = 300;
const MOST_ROWS = 32;

/** The small results since the last change. Each pass of the keeper asks the same few questions many times. */
export class RecentReads {
  private readonly results = new Map<string, Rows>();

  of(key: string, read: () => Rows): Rows {
    const known = this.results.get(key);
    if (known) return known;
    const rows = read();
    if (this.results.size >= MOST_READS) this.forget();
    if (rows.length <= MOST_ROWS) this.results.set(key, rows);
    return rows;
  }

  forget(): void {
    this.results.clear();
  }
}
