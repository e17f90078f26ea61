import type { z } from "zod";

/** Booleans are bound as 0 and 1. */
export type SqlValue = null | number | string | boolean | Uint8Array;
export type SqlParams = readonly SqlValue[];

/** The statements that take the database from one format version to the next. */
export type Migration = readonly string[];

/** What features see of the database. SQL must use no clock or randomness, since the journal replays it. */
export interface Store {
  /** Rows arrive with their snake_case columns renamed to camelCase. */
  all<Row>(row: z.ZodType<Row>, sql: string, params?: SqlParams): Row[];
  get<Row>(row: z.ZodType<Row>, sql: string, params?: SqlParams): Row | undefined;
  /** Runs one INSERT, UPDATE or DELETE and returns how many rows changed. Outside `transaction` it is one of its own. */
  run(sql: string, params?: SqlParams): number;
  /** All or nothing, and synchronous. A nested call that throws undoes only its own part. */
  transaction<Result>(work: () => Result): Result;
  /**
   * Settles once everything committed so far is on disk. Nothing may leave the host before it does.
   * Call it in the same tick as the transaction: it rejects when the disk refused, and the changes are then undone.
   * `mayUseReserve` is for a change that stops work, which a full disk must not refuse.
   */
  durable(options?: { mayUseReserve: boolean }): Promise<void>;
  /** Reports the tables that changed, after the sync. Returns a function that stops the reports. */
  onChange(listener: (tables: ReadonlySet<string>) => void): () => void;
}
