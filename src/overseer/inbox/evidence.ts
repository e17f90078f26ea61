import { z } from "zod";

const finding = z.object({
  /** From the root of its checkout. Null when a command failed, and no one file is at fault. */
  file: z.string().nullable(),
  /** The file's full path. */
  path: z.string().nullable(),
  line: z.int().nullable(),
  issue: z.string(),
  rule: z.string(),
  excerpt: z.string(),
  isOwn: z.boolean(),
});

/** One piece of what the person needs in order to decide. Together they say all that the card's body says. */
export const evidence = z.discriminatedUnion("type", [
  z.object({ type: z.literal("command"), text: z.string() }),
  /** `text` is in the unified format. With `isWhole` it is the file's new content, whatever was there before. */
  z.object({ type: z.literal("diff"), path: z.string().nullable(), text: z.string(), isWhole: z.boolean() }),
  z.object({ type: z.literal("details"), text: z.string() }),
  z.object({ type: z.literal("findings"), findings: z.array(finding), leftOut: z.int() }),
]);
export type Evidence = z.infer<typeof evidence>;
