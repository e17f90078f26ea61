import type { z } from "zod";
import { parseRow } from "./columns";
import type { Rows } from "./recent-reads";

const parsed = new WeakMap<Rows, { schema: z.ZodType; rows: unknown[] }>();

/** A result that is read again is not checked again. Each caller gets a copy, which it is free to change. */
export function parseRows<Row>(schema: z.ZodType<Row>, found: Rows, sql: string): Row[] {
  if (found.length === 0) return [];
  const known = parsed.get(found);
  const rows = known?.schema === schema ? known.rows : found.map((row) => parseRow(schema, row, sql));
  if (rows !== known?.rows) parsed.set(found, { schema, rows });
  return rows.map(copyOf) as Row[];
}

/** Several times quicker than `structuredClone`, for the lists and plain objects that rows are made of. */
function copyOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  if (Object.getPrototypeOf(value) !== Object.prototype) return structuredClone(value);
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) {
    const field = copy[key];
    if (typeof field === "object" && field !== null) copy[key] = copyOf(field);
  }
  return copy;
}
