import type { z } from "zod";
import { messageOf, OverseerError } from "../base/errors";
import type { Log } from "../base/log";
import type { DurableDatabase } from "./durable-database";
import type { Change } from "./journal-file";
import { parseRows } from "./parsed-rows";
import type { SqlParams, Store } from "./store";
import { toStored } from "./values";

type Listener = (tables: ReadonlySet<string>) => void;
type Transaction = { change: Change; tables: readonly string[] }[];

/** Collects committed transactions, and saves all those of one turn of the event loop with one sync. */
export class JournalledStore implements Store {
  private readonly listeners = new Set<Listener>();
  private running: Transaction | undefined;
  private unsaved: Transaction[] = [];
  private mayUseReserve = false;
  private waiting: { resolve: () => void; reject: (error: unknown) => void }[] = [];

  constructor(
    protected readonly database: DurableDatabase,
    private readonly log: Log,
  ) {}

  all<Row>(row: z.ZodType<Row>, sql: string, params: SqlParams = []): Row[] {
    return parseRows(row, this.database.memory.read(sql, params.map(toStored)), sql);
  }

  get<Row>(row: z.ZodType<Row>, sql: string, params: SqlParams = []): Row | undefined {
    return parseRows(row, this.database.memory.read(sql, params.map(toStored), 1), sql)[0];
  }

  run(sql: string, params: SqlParams = []): number {
    const values = params.map(toStored);
    const written = this.database.memory.write(sql, values);
    if (!written) return 0;
    const step: Transaction[number] = { change: [sql, values], tables: written.tables };
    if (this.running) this.running.push(step);
    else this.commit([step]);
    return written.rowCount;
  }

  transaction<Result>(work: () => Result): Result {
    const outer = this.running;
    const steps: Transaction = [];
    this.running = steps;
    try {
      const result = this.database.memory.atomically(() => synchronous(work()));
      if (outer) for (const step of steps) outer.push(step);
      else if (steps.length > 0) this.commit(steps);
      return result;
    } finally {
      this.running = outer;
    }
  }

  durable(options?: { mayUseReserve: boolean }): Promise<void> {
    if (this.unsaved.length === 0 && !this.running) return Promise.resolve();
    if (options?.mayUseReserve) this.mayUseReserve = true;
    this.saveSoon();
    const saved = new Promise<void>((resolve, reject) => this.waiting.push({ resolve, reject }));
    // A refusal is logged, so a caller that does not wait for it must not crash the process.
    saved.catch(() => {});
    return saved;
  }

  onChange(listener: Listener): () => void {
    const own: Listener = (tables) => listener(tables);
    this.listeners.add(own);
    return () => void this.listeners.delete(own);
  }

  async close(): Promise<void> {
    // A listener could commit more work after the last save.
    this.listeners.clear();
    this.save();
    this.database.close();
  }

  private commit(transaction: Transaction): void {
    this.saveSoon();
    this.unsaved.push(transaction);
  }

  private saveSoon(): void {
    if (this.unsaved.length === 0 && this.waiting.length === 0) setImmediate(() => this.save());
  }

  private save(): void {
    const { unsaved, waiting, mayUseReserve } = this;
    this.mayUseReserve = false;
    this.unsaved = [];
    this.waiting = [];
    try {
      const transactions = unsaved.map((steps) => steps.map(({ change }) => change));
      if (transactions.length > 0) this.database.save(transactions, mayUseReserve);
    } catch (error) {
      for (const { reject } of waiting) reject(error);
      return;
    }
    for (const { resolve } of waiting) resolve();
    const changed = new Set(unsaved.flat().flatMap(({ tables }) => tables));
    if (changed.size > 0) for (const listener of this.listeners) this.tell(listener, changed);
  }

  private tell(listener: Listener, tables: ReadonlySet<string>): void {
    try {
      listener(tables);
    } catch (error) {
      this.log("error", `A listener for changes to the store failed: ${messageOf(error)}`);
    }
  }
}

function synchronous<Result>(result: Result): Result {
  if (!(result instanceof Promise)) return result;
  throw new OverseerError("internal", "A transaction cannot be asynchronous. Await before it or after it.");
}
