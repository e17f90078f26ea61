import type { Database, Statement } from "sql.js";
import { fieldNameOf } from "./columns";
import { checkPurpose, type Purpose, purposeError, sqlError } from "./sql-rules";

const CACHE_LIMIT = 500;

export interface Prepared {
  readonly statement: Statement;
  readonly fields: readonly string[];
  /** The tables that the statement and its triggers can change. */
  readonly tables: readonly string[];
}

/** Prepares and checks each statement once. */
export class Statements {
  private readonly cache = new Map<string, Prepared>();

  constructor(private readonly database: Database) {}

  for(sql: string, purpose: Purpose): Prepared {
    const key = purpose + sql;
    const cached = this.cache.get(key);
    if (cached) return cached;
    if (this.cache.size >= CACHE_LIMIT) this.clear();
    const prepared = this.prepare(sql, purpose);
    this.cache.set(key, prepared);
    return prepared;
  }

  clear(): void {
    for (const { statement } of this.cache.values()) statement.free();
    this.cache.clear();
  }

  private prepare(sql: string, purpose: Purpose): Prepared {
    checkPurpose(sql, purpose);
    const statement = this.database.prepare(sql);
    try {
      // SQLite would quietly ignore whatever follows the first statement.
      if (statement.getSQL().trim() !== sql.trim()) throw sqlError("Run one statement at a time", sql);
      const tables = /^\s*EXPLAIN\b/i.test(sql) ? [] : this.tablesWrittenBy(sql);
      if (tables.length > 0 && purpose === "read") throw purposeError(sql);
      return { statement, tables, fields: statement.getColumnNames().map(fieldNameOf) };
    } catch (error) {
      statement.free();
      throw error;
    }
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
