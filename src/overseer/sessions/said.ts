import { z } from "zod";

/** One thing said in an agent's conversation, with who said it. A prompt mixes several speakers, so it cannot tell. */
export const said = z.object({
  /** `other` is Overseer, a tool or another agent. */
  speaker: z.enum(["person", "lead", "other"]),
  text: z.string(),
  /** What it answers, or whom it comes from. These are not the speaker's words. */
  context: z.string().optional(),
});
export type Said = z.infer<typeof said>;
