import type { ColumnValue } from "./values";

export type Rows = readonly Readonly<Record<string, ColumnValue>>[];

/** What a statement's outcome depends on: tables by name, or with `undefined` anything at all. */
export type Sources = readonly string[] | undefined;

const MOST_BYTES = 4 * 1024 * 1024;
const VALUE_BYTES = 24;
const RESULT_BYTES = 1000;

/**
 * Results that still hold, since none of their tables has changed. Each pass of the keeper asks the same few hundred
 * questions, and a change touches few of the answers.
 */
export class RecentReads {
  private readonly results = new Map<string, Map<string, { rows: Rows; at: number; sizeBytes: number }>>();
  private readonly changedAt = new Map<string, number>();
  private changes = 0;
  private sizeBytes = 0;

  has(sql: string): boolean {
    return this.results.has(sql);
  }

  find(sql: string, key: string, sources: Sources): Rows | undefined {
    const known = this.results.get(sql)?.get(key);
    if (!known || known.at === this.changes) return known?.rows;
    return sources?.every((table) => (this.changedAt.get(table) ?? 0) <= known.at) ? known.rows : undefined;
  }

  keep(sql: string, key: string, rows: Rows): void {
    const sizeBytes = RESULT_BYTES + key.length + sizeOf(rows);
    if (sizeBytes > MOST_BYTES / 8) return;
    if (this.sizeBytes > MOST_BYTES) this.forget();
    const ofStatement = this.results.get(sql) ?? new Map();
    this.sizeBytes += sizeBytes - (ofStatement.get(key)?.sizeBytes ?? 0);
    this.results.set(sql, ofStatement.set(key, { rows, at: this.changes, sizeBytes }));
  }

  noteChange(tables: readonly string[]): void {
    this.changes++;
    for (const table of tables) this.changedAt.set(table, this.changes);
  }

  forget(): void {
    this.results.clear();
    this.sizeBytes = 0;
  }
}

function sizeOf(rows: Rows): number {
  let sizeBytes = 0;
  for (const row of rows) {
    for (const field in row) {
      const value = row[field];
      sizeBytes += VALUE_BYTES + (value === null || typeof value === "number" ? 0 : (value?.length ?? 0));
    }
  }
  return sizeBytes;
}
