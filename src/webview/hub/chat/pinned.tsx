import "./pinned.css";
import { useEffect, useState } from "preact/hooks";
import type { Card } from "../../../overseer/inbox/card";
import type { GivenAnswer } from "../../inbox/answer-form";
import { CardView } from "../../inbox/card-view";
import { GUARD_MS } from "../../inbox/use-cursor";
import { type Triage, useTriage } from "../../inbox/use-triage";
import { Badge } from "../../kit/controls";
import { call } from "../../link/bridge";
import { ALL_PAGES, type Page, useListing } from "../../link/use-listing";
import { Icon } from "../../parts/icon";
import { PinnedNotices } from "./pinned-notices";

/** The agent's open questions and proposals, kept in sight above the message box, newest last. */
export function Pinned({ session }: { session: string }) {
  const triage = useTriage(() => undefined);
  return (
    <>
      <PinnedNotices session={session} triage={triage} />
      <PinnedCards session={session} triage={triage} />
    </>
  );
}

function PinnedCards({ session, triage }: { session: string; triage: Triage }) {
  const cards = useListing((page: Page<number>) => call("inbox.list", { session, ...page }), ["cards"], ALL_PAGES);
  const [foldedAt, setFoldedAt] = useState<number>();
  const isHidden = (id: string) => triage.hidden.some((batch) => batch.cards.includes(id));
  const open = cards.value?.filter(({ id, answerable }) => answerable && !isHidden(id)) ?? [];
  // The cards move as one comes or goes, so a click that was meant for another must not grant anything.
  const layout = open.map(({ id }) => id).join();
  const [seenLayout, setSeenLayout] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSeenLayout(layout), GUARD_MS);
    return () => clearTimeout(timer);
  }, [layout]);

  async function settle(card: Card, answer: GivenAnswer | undefined) {
    if (answer) await triage.answer(card.id, answer);
    else triage.dismiss([card.id], `“${card.title}”`);
  }

  if (open.length === 0) return null;
  // A new card unfolds them.
  const newest = Math.max(...open.map(({ seq }) => seq));
  const isOpen = foldedAt === undefined || newest > foldedAt;
  return (
    <section class="pinned" aria-label="Waiting for you">
      <button type="button" aria-expanded={isOpen} onClick={() => setFoldedAt(isOpen ? newest : undefined)}>
        <Icon icon={isOpen ? "chevron-down" : "chevron-right"} />
        <strong>Waiting for you</strong> <Badge>{open.length}</Badge>
      </button>
      <div class="stack" hidden={!isOpen}>
        {open
          .toSorted((one, other) => one.seq - other.seq)
          .map((card) => (
            <CardView
              key={card.id}
              card={card}
              isGuarded={card.kind !== "question" && seenLayout !== layout}
              settle={(answer) => settle(card, answer)}
            />
          ))}
      </div>
    </section>
  );
}
