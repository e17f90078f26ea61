import { useLayoutEffect } from "preact/hooks";
import * as z from "zod/mini";
import type { Card } from "../../overseer/inbox/card";
import { request } from "../link/bridge";
import { useKept } from "../link/use-kept";

const begun = z.object({ words: z.string(), choices: z.array(z.int()) });
// The title and the session say whose draft it was if its card goes.
const draft = z.extend(begun, {
  title: z.string(),
  session: z.nullish(z.string()),
  parts: z.optional(z.array(begun)),
  fromNowOn: z.optional(z.boolean()),
});
const draftsByCard = z.record(z.string(), draft);

export type Draft = z.infer<typeof draft>;
type Drafts = z.infer<typeof draftsByCard>;

const wordsOf = ({ words, parts = [] }: Draft) =>
  [words, ...parts.map((part) => part.words)].filter((text) => text.trim()).join("\n");
const withWords = (drafts: Drafts) => Object.entries(drafts).filter(([, each]) => wordsOf(each));

let hasAskedForKept = false;

/** The answers that the person has begun and not sent. The extension keeps those with words for the next tab. */
export function useDrafts() {
  const [drafts, updateHere] = useKept("drafts", draftsByCard, {});
  const update = (change: (all: Drafts) => Drafts) =>
    updateHere((all) => {
      const changed = change(all);
      void request({ type: "keepDrafts", drafts: Object.fromEntries(withWords(changed)) });
      return changed;
    });

  useLayoutEffect(() => {
    if (hasAskedForKept) return;
    hasAskedForKept = true;
    void request({ type: "keptDrafts" }).then((answer) => {
      const kept = draftsByCard.safeParse(answer).data ?? {};
      if (Object.keys(kept).length > 0) update((all) => ({ ...kept, ...all }));
    });
  }, []);

  const blank = ({ title, sessionId }: Card): Draft => ({ title, session: sessionId, words: "", choices: [] });
  return {
    draftOf: (card: Card) => drafts[card.id] ?? blank(card),
    change: (card: Card, change: Partial<Draft>) =>
      update((all) => ({ ...all, [card.id]: { ...(all[card.id] ?? blank(card)), ...change } })),
    discard(cardIds: string | string[]) {
      const gone = new Set([cardIds].flat());
      update((all) => Object.fromEntries(Object.entries(all).filter(([id]) => !gone.has(id))));
    },
    withWords: withWords(drafts).map(([id, each]) => [id, { ...each, words: wordsOf(each) }] as const),
  };
}
