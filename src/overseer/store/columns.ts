import { z } from "zod";
import { OverseerError } from "../base/errors";
import { quick } from "../base/quick-schema";

/** A TEXT column that holds JSON. Write it with `JSON.stringify`. */
export function jsonColumn<Schema extends z.ZodType>(schema: Schema) {
  return z
    .string()
    .transform(parseJson)
    .pipe<z.ZodType<z.output<Schema>>>(schema as z.ZodType<z.output<Schema>>);
}

/** An INTEGER column that holds 0 or 1. */
export const booleanColumn = z.literal([0, 1]).transform((value) => value === 1);

/** The name that a column has in a row: `held_until` becomes `heldUntil`. */
export function fieldNameOf(column: string): string {
  return column.replace(/_([a-z0-9])/g, (_, letter: string) => letter.toUpperCase());
}

/** A row that does not fit is our fault, so it must not surface as a ZodError, which reads as bad input. */
export function parseRow<Row>(schema: z.ZodType<Row>, fields: object, source: string): Row {
  const parsed = quick(schema).safeParse(fields);
  if (parsed.success) return parsed.data;
  const problem = z.prettifyError(parsed.error);
  throw new OverseerError("internal", `A stored row has an unexpected shape. Report this: ${source}\n${problem}`);
}

function parseJson(text: string, context: z.RefinementCtx): unknown {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue({ code: "custom", message: "Expected JSON" });
    return z.NEVER;
  }
}

/** The row of `SELECT count(*) AS count`. */
export const countRow = z.object({ count: z.int() });
