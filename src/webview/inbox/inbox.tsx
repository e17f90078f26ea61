import "./inbox.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PanelFocus } from "../../extension/panels/messages";
import type { Card } from "../../overseer/inbox/card";
import { Badge, Button } from "../kit/controls";
import { call } from "../link/bridge";
import { useSessions } from "../link/fleet";
import { ALL_PAGES, type Page, useListing } from "../link/use-listing";
import { Empty, Loaded, LoadMore } from "../parts/loaded";
import { Notice } from "../parts/notice";
import type { GivenAnswer } from "./answer-form";
import { CardView } from "./card-view";
import { useDrafts } from "./drafts";
import { useCardFocus } from "./use-card-focus";
import { useWaitingAnswer } from "./use-waiting-answer";

const CARDS_AT_A_TIME = 100;

export function Inbox({ focus }: { focus: PanelFocus }) {
  const fetchPage = (page: Page<number>) => call("inbox.list", page);
  const cards = useListing(fetchPage, ["cards"], ALL_PAGES);
  const sessions = useSessions();
  const drafts = useDrafts();
  const { spotlight, moveOnFrom } = useCardFocus(focus, cards.value);
  const [room, setRoom] = useState(CARDS_AT_A_TIME);
  const waiting = useWaitingAnswer(sessions.value);
  // A card can leave the list before the call that settled it returns.
  const settling = useRef(new Set<string>()).current;

  const spotlitIndex = cards.value?.findIndex(({ id }) => id === spotlight?.card) ?? -1;
  useLayoutEffect(() => setRoom((current) => Math.max(current, spotlitIndex + 1)), [spotlitIndex]);

  async function settle(card: Card, answer: GivenAnswer | undefined) {
    settling.add(card.id);
    try {
      if (answer) {
        const outcome = await call("inbox.answer", { card: card.id, ...answer });
        waiting.follow(card, outcome.waiting);
      } else await call("inbox.dismiss", { card: card.id });
      drafts.discard(card.id);
      moveOnFrom(card);
    } finally {
      settling.delete(card.id);
    }
  }

  const isGone = (id: string) => cards.value && !settling.has(id) && !cards.value.some((card) => card.id === id);
  const quietly = (label: string, onPress: () => void) => (
    <Button look="quiet" onPress={onPress}>
      {label}
    </Button>
  );

  return (
    <main>
      <header class="page-header">
        <h1>Inbox</h1>
        {!!cards.value?.length && <Badge>{cards.value.length}</Badge>}
      </header>
      <div class="inbox-notices stack">
        {waiting.notice && (
          <Notice tone="info" actions={quietly("Close", waiting.close)}>
            {waiting.notice}
          </Notice>
        )}
        {drafts.withWords
          .filter(([id]) => isGone(id))
          .map(([id, { title, words }]) => (
            <Notice key={id} tone="warning" actions={quietly("Discard", () => drafts.discard(id))}>
              {`“${title}” left the inbox before you answered. You had written:\n${words}`}
            </Notice>
          ))}
      </div>
      <div class="page-body stack">
        <Loaded resource={cards}>
          {(items) => (
            <>
              {items.length === 0 && (
                <Empty icon="inbox" title="Nothing needs you">
                  Questions, permissions and failures that are yours to decide arrive here.
                </Empty>
              )}
              {items.slice(0, room).map((card) => (
                <CardView
                  key={card.id}
                  card={card}
                  terminal={sessions.value?.find(({ id }) => id === card.sessionId)?.terminal}
                  spotlight={spotlight?.card === card.id ? spotlight : undefined}
                  settle={(answer) => settle(card, answer)}
                />
              ))}
              <LoadMore onPress={items.length > room ? () => setRoom(room + CARDS_AT_A_TIME) : undefined} />
            </>
          )}
        </Loaded>
      </div>
    </main>
  );
}
