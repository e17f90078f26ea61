import initSqlJs, { type Database, type SqlJsStatic, type Statement } from "sql.js";
import wasm from "sql.js/dist/sql-wasm.wasm";
import { RecentReads, type Rows } from "./recent-reads";
import { checkReplayable } from "./sql-rules";
import { type Prepared, Statements } from "./statements";
import { type ColumnValue, fromStored, type StoredValue } from "./values";

// This file lives in memory only: the journal and the snapshots are what make it durable.
// Deleted rows are zeroed, so that a key that the person removed does not linger in later snapshots.
const PRAGMAS = `PRAGMA journal_mode = MEMORY; PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF;
  PRAGMA secure_delete = ON`;

export type Sqlite = SqlJsStatic;

export function loadSqlite(): Promise<Sqlite> {
  return initSqlJs({ wasmBinary: new Uint8Array(wasm).buffer });
}

/** The sql.js database. It knows nothing of the disk. */
export class MemoryDatabase {
  private readonly database: Database;
  private readonly statements: Statements;
  private readonly recentReads = new RecentReads();
  /** How deep `atomically` is nested, and how many of those levels have a savepoint yet. */
  private depth = 0;
  private savepoints = 0;

  constructor(sqlite: Sqlite, image?: Uint8Array) {
    // sql.js copies with `slice`, which on a Buffer makes no copy.
    this.database = new sqlite.Database(image && new Uint8Array(image.buffer, image.byteOffset, image.length));
    // Otherwise snapshots would stay as large as the database ever was. It can be set only before the first table.
    if (!image) this.database.run("PRAGMA auto_vacuum = FULL");
    this.database.run(PRAGMAS);
    this.statements = new Statements(this.database);
  }

  /** How many migrations have been applied. */
  get format(): number {
    return Number(this.database.exec("PRAGMA user_version")[0]?.values[0]?.[0]);
  }

  read(sql: string, params: readonly StoredValue[], limit = Infinity): Rows {
    const prepared = this.statements.for(sql, "read");
    const key = `${limit}${JSON.stringify(params)}`;
    const known = this.recentReads.find(sql, key, prepared.sources);
    if (known) return known;
    const rows = this.query(prepared, params, limit);
    this.recentReads.keep(sql, key, rows);
    return rows;
  }

  /** Returns undefined when nothing changed, and then leaves no trace. */
  write(sql: string, params: readonly StoredValue[]): { rowCount: number; tables: readonly string[] } | undefined {
    const prepared = this.statements.for(sql, "write");
    const { statement, sources } = prepared;
    // It changed nothing last time, and its tables are as they were.
    if (this.recentReads.has(sql) && this.recentReads.find(sql, JSON.stringify(params), sources)) return undefined;
    // Only a statement that sets off a trigger, and so has no known sources, can change more than its own rows.
    const changesBefore = sources ? undefined : this.totalChanges();
    return this.atomically(() => {
      this.openSavepoints();
      run(statement, params);
      const rowCount = this.database.getRowsModified();
      const hasChanged = sources
        ? rowCount > 0 && this.statements.writtenBy(prepared, sql).length > 0
        : this.totalChanges() !== changesBefore;
      if (hasChanged) {
        const tables = this.statements.writtenBy(prepared, sql);
        this.recentReads.noteChange(tables);
        return { rowCount, tables };
      }
      // An ignored INSERT still uses up an AUTOINCREMENT number, which a replay would give to the next row.
      this.control("ROLLBACK TO work");
      this.recentReads.keep(sql, JSON.stringify(params), []);
      return undefined;
    });
  }

  /** Repeats a write from the journal, which holds only those that changed something. Call it inside `atomically`. */
  replay(sql: string, params: readonly StoredValue[]): void {
    this.openSavepoints();
    this.recentReads.forget();
    run(this.statements.for(sql, "write").statement, params);
  }

  /** Runs any SQL that binds nothing, such as a migration's. */
  script(sql: string): void {
    checkReplayable(sql);
    this.openSavepoints();
    this.recentReads.forget();
    this.database.run(sql);
    if (/\b(CREATE|ALTER|DROP)\b/i.test(sql)) this.statements.clear();
  }

  atomically<Result>(work: () => Result): Result {
    const level = ++this.depth;
    try {
      const result = work();
      if (this.savepoints === level) this.control("RELEASE work");
      return result;
    } catch (error) {
      if (this.savepoints === level) {
        this.recentReads.forget();
        this.database.run("ROLLBACK TO work; RELEASE work");
      }
      throw error;
    } finally {
      this.depth = level - 1;
      this.savepoints = Math.min(this.savepoints, this.depth);
    }
  }

  export(): Uint8Array {
    return this.database.export();
  }

  close(): void {
    this.recentReads.forget();
    this.database.close();
  }

  private query(prepared: Prepared, params: readonly StoredValue[], limit: number): Rows {
    const { statement } = prepared;
    const rows: Record<string, ColumnValue>[] = [];
    try {
      statement.bind(params.map(fromStored));
      while (rows.length < limit && statement.step()) rows.push(rowOf(statement, this.statements.fieldsOf(prepared)));
    } finally {
      statement.reset();
    }
    return rows;
  }

  /** Most transactions only read, so a savepoint waits for the first write. */
  private openSavepoints(): void {
    for (; this.savepoints < this.depth; this.savepoints++) this.control("SAVEPOINT work");
  }

  /** Unlike `getRowsModified`, this counts what triggers changed. */
  private totalChanges(): unknown {
    return this.control("SELECT total_changes()");
  }

  private control(sql: string): unknown {
    const statement = this.statements.control(sql);
    try {
      return statement.step() && statement.get()[0];
    } finally {
      statement.reset();
    }
  }
}

function run(statement: Statement, params: readonly StoredValue[]): void {
  try {
    statement.bind(params.map(fromStored));
    statement.step();
  } finally {
    statement.reset();
  }
}

function rowOf(statement: Statement, fields: readonly string[]): Record<string, ColumnValue> {
  const row: Record<string, ColumnValue> = {};
  for (const [index, value] of statement.get().entries()) {
    row[fields[index] ?? index] = typeof value === "string" ? withByteOrderMark(statement, index, value) : value;
  }
  return row;
}

/** sql.js drops a leading U+FEFF when it decodes text, so look at the bytes. Its types leave out `getBlob`. */
function withByteOrderMark(statement: Statement, index: number, text: string): string {
  const bytes = (statement as Statement & { getBlob(index: number): Uint8Array }).getBlob(index);
  return bytes[0] === 0xef ? Buffer.from(bytes).toString() : text;
}
