import { z } from "zod";
import { answersIn } from "../inbox/answers";
import type { Card } from "../inbox/card";

/** One thing said in an agent's conversation, with who said it. A prompt mixes several speakers, so it cannot tell. */
export const said = z.object({
  /** `other` is Overseer, a tool or another agent. */
  speaker: z.enum(["person", "lead", "other"]),
  text: z.string(),
  /** What it answers, or whom it comes from. These are not the speaker's words. */
  context: z.string().optional(),
});
export type Said = z.infer<typeof said>;

export function saidInAnswer(card: Card): Said[] {
  const speaker = card.answeredBy === "person" ? "person" : "other";
  return answersIn(card).map(({ question, text }) => ({ speaker, text, context: `Answering: ${question}` }));
}
