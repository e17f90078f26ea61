import { z } from "zod";
import { OverseerError } from "../base/errors";
import type { ArchivedRow } from "./archive-files";
import { fieldNameOf } from "./columns";
import type { SqlParams, Store } from "./store";
import { fromStored, type StoredValue, toStored } from "./values";

const columnInfo = z.object({ name: z.string(), fallback: z.string().nullable() });
const seqRow = z.object({ seq: z.int() });
const anyRow = z.record(z.string(), z.unknown());

/** The database's side of an archive: it turns the table's rows into the form that files hold, and back. */
export class ArchivedTable {
  private knownColumns: { name: string; field: string; fallback: StoredValue }[] | undefined;
  private readonly sqlName: string;

  constructor(
    private readonly store: Store,
    private readonly name: string,
  ) {
    this.sqlName = quoted(name);
  }

  /** Looked up on first use, since a start needs none. */
  private get columns() {
    const sql = "SELECT name, dflt_value AS fallback FROM pragma_table_xinfo(?)";
    this.knownColumns ??= this.store.all(columnInfo, sql, [this.name]).map(({ name, fallback }) => ({
      name,
      field: fieldNameOf(name),
      fallback: toStored(this.store.get(anyRow, `SELECT ${fallback ?? "NULL"} AS value`)?.value),
    }));
    return this.knownColumns;
  }

  /** Accepts a column's name in either spelling. */
  columnNamed(name: string): string {
    const column = this.columns.find((column) => column.name === name || column.field === name);
    if (column) return column.name;
    throw new OverseerError("internal", `The table ${this.name} has no column named ${name}. Check its migration.`);
  }

  select(clauses: string, params: SqlParams): ArchivedRow[] {
    return this.store.all(anyRow, `SELECT * FROM ${this.sqlName} ${clauses}`, params).map((found) => ({
      ...Object.fromEntries(this.columns.map(({ name, field }) => [name, toStored(found[field])])),
      seq: Number(found.seq),
    }));
  }

  /** The first `seq` that the clauses select. */
  findSeq(clauses: string, params: SqlParams): number | undefined {
    return this.store.get(seqRow, `SELECT seq FROM ${this.sqlName} ${clauses}`, params)?.seq;
  }

  delete(seqs: readonly number[]): number {
    const sql = `DELETE FROM ${this.sqlName} WHERE seq IN (SELECT value FROM json_each(?))`;
    return this.store.run(sql, [JSON.stringify(seqs)]);
  }

  /** Makes new rows start above `seq`. */
  reserveUpTo(seq: number): void {
    this.store.transaction(() => {
      const missing = "NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = ?1)";
      this.store.run(`INSERT INTO sqlite_sequence (name, seq) SELECT ?1, 0 WHERE ${missing}`, [this.name]);
      this.store.run("UPDATE sqlite_sequence SET seq = ?2 WHERE name = ?1 AND seq < ?2", [this.name, seq]);
    });
  }

  /** Gives a column that was added after the row was archived its default, as SQLite does. */
  withDefaults(row: ArchivedRow): ArchivedRow {
    return { ...Object.fromEntries(this.columns.map(({ name, fallback }) => [name, fallback])), ...row };
  }
}

/** The row as `Store.all` would give it to a schema. */
export function asFields(row: ArchivedRow): object {
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [fieldNameOf(column), fromStored(value)]));
}

export function quoted(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`;
}
