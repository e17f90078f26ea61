import * as z from "zod/mini";
import type { Card } from "../../overseer/inbox/card";
import { useKept } from "../link/use-kept";

// The title names the draft if its card goes.
const begun = z.object({ words: z.string(), choices: z.array(z.int()) });
const draft = z.extend(begun, {
  title: z.string(),
  parts: z.optional(z.array(begun)),
  fromNowOn: z.optional(z.boolean()),
});
const draftsByCard = z.record(z.string(), draft);

export type Draft = z.infer<typeof draft>;

/** The answers that the person has begun and not sent. */
export function useDrafts() {
  const [drafts, update] = useKept("drafts", draftsByCard, {});
  const blank = ({ title }: Card): Draft => ({ title, words: "", choices: [] });
  return {
    draftOf: (card: Card) => drafts[card.id] ?? blank(card),
    change: (card: Card, change: Partial<Draft>) =>
      update((all) => ({ ...all, [card.id]: { ...(all[card.id] ?? blank(card)), ...change } })),
    discard(cardIds: string | string[]) {
      const gone = new Set([cardIds].flat());
      update((all) => Object.fromEntries(Object.entries(all).filter(([id]) => !gone.has(id))));
    },
    withWords: Object.entries(drafts).flatMap(
      ([id, { title, words, parts = [] }]): [string, Pick<Draft, "title" | "words">][] => {
        const written = [words, ...parts.map((part) => part.words)].filter((text) => text.trim());
        return written.length > 0 ? [[id, { title, words: written.join("\n") }]] : [];
      },
    ),
  };
}
