import { z } from "zod";

/** Compiling a schema costs about as much as this many parses. */
const USES_BEFORE_COMPILING = 25;

const schemas = new WeakMap<z.ZodType, { uses: number; quickest: z.ZodType }>();

/** The schema, or once it is much used zod's compiled form of it, which gives the same results several times sooner. */
export function quick<Schema extends z.ZodType>(schema: Schema): Schema {
  const known = schemas.get(schema) ?? { uses: 0, quickest: schema };
  if (++known.uses === 1) schemas.set(schema, known);
  if (known.uses === USES_BEFORE_COMPILING) known.quickest = z.compile(schema);
  return known.quickest as Schema;
}
