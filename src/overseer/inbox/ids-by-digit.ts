import { z } from "zod";
import { jsonColumn } from "../store/columns";
import type { Store } from "../store/store";

const row = z.object({ ids: jsonColumn(z.array(z.string())), digits: z.string().nullable() });

interface Query {
  table: "cards" | "sessions";
  /** It binds the time. */
  where: string;
  /** SQL that gives each row a number from 0 to 9. */
  digit: string;
}

/**
 * The ids of the rows that have each digit, oldest first. It is one pass over the table in its own order, and one row
 * of JSON: for thousands of ids, a row each or a sort in SQLite takes several times as long.
 */
export function idsByDigit(store: Store, { table, where, digit }: Query, now: number): string[][] {
  const sql = `SELECT json_group_array(id) AS ids, group_concat(${digit}, '') AS digits FROM ${table} NOT INDEXED WHERE ${where}`;
  const found = store.get(row, sql, [now]);
  const lists = Array.from({ length: 10 }, (): string[] => []);
  found?.ids.forEach((id, index) => void lists[Number(found.digits?.[index])]?.push(id));
  return lists;
}
