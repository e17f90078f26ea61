import type { Card } from "../../../overseer/inbox/card";
import type { GivenAnswer } from "../../inbox/answer-form";
import { CardView } from "../../inbox/card-view";
import { useDrafts } from "../../inbox/drafts";
import { call } from "../../link/bridge";
import { ALL_PAGES, type Page, useListing } from "../../link/use-listing";

/** What the agent waits to be told, kept in sight above the message box, newest last. */
export function OpenQuestions({ session }: { session: string }) {
  const cards = useListing((page: Page<number>) => call("inbox.list", page), ["cards"], ALL_PAGES);
  const drafts = useDrafts();
  const open = cards.value?.filter(({ sessionId, answerable }) => sessionId === session && answerable) ?? [];

  async function settle(card: Card, answer: GivenAnswer | undefined) {
    await (answer ? call("inbox.answer", { card: card.id, ...answer }) : call("inbox.dismiss", { card: card.id }));
    drafts.discard(card.id);
  }

  if (open.length === 0) return null;
  return (
    <section class="open-questions stack" aria-label="Open questions">
      {open
        .toSorted((one, other) => one.seq - other.seq)
        .map((card) => (
          <CardView
            key={card.id}
            card={card}
            terminal={null}
            spotlight={undefined}
            settle={(answer) => settle(card, answer)}
          />
        ))}
    </section>
  );
}
