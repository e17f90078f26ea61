import type { Database, Statement } from "sql.js";
import { fieldNameOf } from "./columns";
import type { Sources } from "./recent-reads";
import { checkPurpose, type Purpose, purposeError, sqlError } from "./sql-rules";

const CACHE_LIMIT = 500;
/** What these give changes with no change to a table that the statement names. */
const READS_ENGINE = /sqlite_|pragma_|changes\s*\(|last_insert_rowid/i;

export interface Prepared {
  readonly statement: Statement;
  readonly sources: Sources;
  fields?: readonly string[];
  written?: readonly string[];
}

/** Prepares and checks each statement once, and works out the rest when it is first needed. */
export class Statements {
  private readonly cache = { read: new Map<string, Prepared>(), write: new Map<string, Prepared>() };
  private readonly controls = new Map<string, Statement>();
  private schema: { type: string; table: string; word: string }[] | undefined;

  constructor(private readonly database: Database) {}

  for(sql: string, purpose: Purpose): Prepared {
    const cached = this.cache[purpose].get(sql);
    if (cached) return cached;
    if (this.cache[purpose].size >= CACHE_LIMIT) this.clear();
    const prepared = this.prepare(sql, purpose);
    this.cache[purpose].set(sql, prepared);
    return prepared;
  }

  /** For the store's own savepoints and counts, which need no checking. */
  control(sql: string): Statement {
    const statement = this.controls.get(sql) ?? this.database.prepare(sql);
    this.controls.set(sql, statement);
    return statement;
  }

  fieldsOf(prepared: Prepared): readonly string[] {
    prepared.fields ??= prepared.statement.getColumnNames().map(fieldNameOf);
    return prepared.fields;
  }

  /** The tables that the statement and its triggers can change. */
  writtenBy(prepared: Prepared, sql: string): readonly string[] {
    prepared.written ??= this.tablesWrittenBy(sql);
    return prepared.written;
  }

  clear(): void {
    for (const cache of Object.values(this.cache)) {
      for (const { statement } of cache.values()) statement.free();
      cache.clear();
    }
    for (const statement of this.controls.values()) statement.free();
    this.controls.clear();
    this.schema = undefined;
  }

  private prepare(sql: string, purpose: Purpose): Prepared {
    checkPurpose(sql, purpose);
    const statement = this.database.prepare(sql);
    try {
      // SQLite would quietly ignore whatever follows the first statement.
      if (statement.getSQL().trim() !== sql.trim()) throw sqlError("Run one statement at a time", sql);
      const mayHideWrite = purpose === "read" && !/^\s*(SELECT|EXPLAIN)\b/i.test(sql);
      if (mayHideWrite && this.tablesWrittenBy(sql).length > 0) throw purposeError(sql);
      return { statement, sources: this.sourcesOf(sql, purpose) };
    } catch (error) {
      statement.free();
      throw error;
    }
  }

  /** A statement can reach only the tables that it names, unless it reads a view or sets off a trigger. */
  private sourcesOf(sql: string, purpose: Purpose): Sources {
    this.schema ??= this.rows("SELECT type, tbl_name FROM sqlite_schema WHERE type <> 'index'").map(
      ([type, table]) => ({
        type: String(type),
        table: String(table),
        word: String(table).toLowerCase(),
      }),
    );
    const text = sql.toLowerCase();
    const named = this.schema.filter(
      ({ type, word }) => text.includes(word) && (purpose === "write" || type !== "trigger"),
    );
    if (READS_ENGINE.test(sql) || named.some(({ type }) => type !== "table")) return undefined;
    return named.map(({ table }) => table);
  }

  /** Read from the compiled program, because SQLite's update hook misses WITHOUT ROWID tables and a bare DELETE. */
  private tablesWrittenBy(sql: string): string[] {
    const rootPages = this.rows(`EXPLAIN ${sql}`).flatMap(([, opcode, p1, p2]) => {
      if (opcode === "OpenWrite") return [p2];
      return opcode === "Clear" ? [p1] : [];
    });
    if (rootPages.length === 0) return [];
    const names = `SELECT DISTINCT tbl_name FROM sqlite_schema WHERE rootpage IN (${rootPages.join()})`;
    return this.rows(`${names} AND name <> 'sqlite_sequence'`).map(([name]) => String(name));
  }

  private rows(sql: string) {
    return this.database.exec(sql)[0]?.values ?? [];
  }
}
