import { z } from "zod";
import { LIMITS } from "./limits";

// Apart from fields.ts, which would bring the secret scanner into the extension's bundle.

/** Zod has no bound for a record, so this one also states it in the JSON schema. */
export const boundedRecord = <Value extends z.ZodType>(key: z.ZodString, value: Value) =>
  z
    .record(key.max(LIMITS.name), value)
    .refine((all) => Object.keys(all).length <= LIMITS.entries, `must have at most ${LIMITS.entries} entries`)
    .meta({ maxProperties: LIMITS.entries });
