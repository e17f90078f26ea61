import { z } from "zod";

export const COMPACTED = "The conversation was compacted, and has lost earlier detail.";

export const transcriptEntry = z.object({
  at: z.number(),
  /** `briefing` and `prompt` are exactly what was sent. A `notice` is ours, and no model saw it. */
  kind: z.enum(["briefing", "prompt", "reply", "tool", "notice"]),
  text: z.string(),
});
export type TranscriptEntry = z.infer<typeof transcriptEntry>;
