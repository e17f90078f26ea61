import { z } from "zod";
import { OverseerError } from "../base/errors";

/** A value as files hold it. Only these are ever bound, so a replay sees exactly what the first run saw. */
export const storedValue = z.union([
  // Each branch that fails builds an issue, and a start after a crash reads tens of thousands of values.
  z.custom<null | number | string>((value) => value === null || typeof value === "string" || Number.isFinite(value)),
  z.object({ blob: z.base64() }),
]);
export type StoredValue = z.infer<typeof storedValue>;

export type ColumnValue = null | number | string | Uint8Array;

export function toStored(value: unknown): StoredValue {
  if (value === null) return null;
  // UTF-8 has no form for half of a surrogate pair; it becomes U+FFFD.
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "boolean") return Number(value);
  // Adding zero turns -0, which JSON cannot hold, into 0.
  if (typeof value === "number" && Number.isFinite(value)) return value + 0;
  if (value instanceof Uint8Array) return { blob: Buffer.from(value).toString("base64") };
  const found = typeof value === "number" ? value : `a value of type ${typeof value}`;
  throw new OverseerError(
    "internal",
    `The store cannot hold ${found}. Bind null, a finite number, a string, a boolean or bytes.`,
  );
}

export function fromStored(value: StoredValue): ColumnValue {
  return value !== null && typeof value === "object" ? new Uint8Array(Buffer.from(value.blob, "base64")) : value;
}
