import type { z } from "zod";

const ROOMY_ITEMS = 20;

type Schema = z.core.JSONSchema.BaseSchema;

/**
 * A model pays for every word of a tool's schema on every turn. So it is shown one form of each value, and no lengths:
 * the host still takes every form, and a refusal names the limit.
 */
export function makeLean(schema: Schema): void {
  const main = schema.anyOf && mainFormOf(schema.anyOf);
  if (main) {
    delete schema.anyOf;
    Object.assign(schema, main);
  }
  delete schema.minLength;
  delete schema.maxLength;
  if ((schema.maxItems ?? 0) >= ROOMY_ITEMS) delete schema.maxItems;
}

/** The text of "text or empty", and the list of "a list or one of its items". */
function mainFormOf([first, second, ...others]: Schema[]): Schema | undefined {
  if (second?.type !== "string" || second.enum || others.length > 0) return undefined;
  if (first?.const === "") return second;
  return first?.type === "array" ? first : undefined;
}
