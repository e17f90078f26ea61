import { z } from "zod";

/** What a surface can do for the person. */
const action = z.discriminatedUnion("type", [
  z.object({ type: z.literal("install-backend"), backend: z.string() }),
  z.object({ type: z.literal("sign-in"), program: z.string(), args: z.array(z.string()) }),
  z.object({ type: z.literal("run"), command: z.string() }),
  z.object({ type: z.literal("add-hooks"), cli: z.string() }),
  z.object({ type: z.literal("watch-terminals") }),
  z.object({ type: z.literal("set-up-paging") }),
]);

export const check = z.object({
  area: z.enum(["backends", "sign-in", "hooks", "git", "notifications"]),
  name: z.string(),
  /** A `problem` stops something that is in use, a `warning` limits it, and a `note` is of something not in use or not known. */
  status: z.enum(["ok", "note", "warning", "problem"]),
  found: z.string(),
  /** Every warning and problem has one. */
  fix: z.string().optional(),
  action: action.optional(),
});
export type Check = z.infer<typeof check>;
