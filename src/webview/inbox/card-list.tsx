import "./card-list.css";
import { useMemo, useState } from "preact/hooks";
import { CARD_LOOKS } from "../../extension/looks";
import { call } from "../link/bridge";
import { useResource } from "../link/use-resource";
import { actorName, Project } from "../parts/facts";
import { Icon } from "../parts/icon";
import { VirtualList } from "../parts/virtual-list";
import { Branch, type ShownCard } from "./card-view";
import { useDrafts } from "./drafts";
import { titleOf } from "./paths";
import { momentText, Waited } from "./times";
import type { InboxState } from "./use-inbox";

const HEADINGS = {
  waiting: "Waiting for your answer",
  stopped: "Stopped agents",
  alerts: "Needs a look",
  reports: "Reports",
  snoozed: "Snoozed",
};
/** Cards are fetched for whole blocks of rows, so that a short scroll needs no call. */
const BLOCK_ROWS = 20;

type Row = { key: string; heading?: string; count?: number };

/** The list's rows, and the cards of those in sight and near it. */
export function useRows({ sections }: InboxState) {
  const [[first, last], setBlocks] = useState([0, 1] as [number, number]);
  const rows = useMemo(
    () =>
      (sections ?? []).flatMap(({ name, cards }): Row[] =>
        cards.length === 0
          ? []
          : [{ key: name, heading: HEADINGS[name], count: cards.length }, ...cards.map((key) => ({ key }))],
      ),
    [sections],
  );
  const near = rows.slice(Math.max(0, first - 1) * BLOCK_ROWS, (last + 2) * BLOCK_ROWS);
  const cards = near.flatMap(({ key, heading }) => (heading ? [] : key));
  const fetched = useResource(() => call("inbox.get", { cards }), ["cards"], cards.join());
  return {
    rows,
    error: fetched.error,
    retry: fetched.retry,
    cardOf: (id: string | undefined) => fetched.value?.items.find((card) => card.id === id),
    onSight: (from: number, to: number) => setBlocks([Math.floor(from / BLOCK_ROWS), Math.floor(to / BLOCK_ROWS)]),
  };
}

export function CardList({ inbox, rows }: { inbox: InboxState; rows: ReturnType<typeof useRows> }) {
  const { cursor, ids = [], selection } = inbox;
  const drafts = useDrafts().withWords;

  function onClick(id: string, { shiftKey, ctrlKey, metaKey }: MouseEvent) {
    const ends = [ids.indexOf(id), Math.max(0, ids.indexOf(cursor.id ?? ""))];
    if (shiftKey) inbox.select(ids.slice(Math.min(...ends), Math.max(...ends) + 1), true);
    else if (ctrlKey || metaKey) inbox.select([id], !selection.has(id));
    else inbox.clearSelection();
    inbox.choose(id);
  }

  return (
    <VirtualList
      label="Cards"
      items={rows.rows}
      keyOf={({ key }) => key}
      rowHeight={52}
      spotlight={cursor.spotlight}
      onSight={rows.onSight}
      isSkipped={({ heading }) => heading !== undefined}
    >
      {({ key, heading, count }) => {
        if (heading) {
          return (
            <h2 class="inbox-heading section-title">
              {heading} <span>{count?.toLocaleString("en")}</span>
            </h2>
          );
        }
        const card = rows.cardOf(key);
        const isCurrent = key === cursor.id;
        return (
          <div class="inbox-row" data-current={isCurrent} data-selected={selection.has(key)}>
            <label>
              {card && <Icon {...CARD_LOOKS[card.kind]} />}
              <input
                type="checkbox"
                tabIndex={-1}
                aria-label={`Select ${card?.title ?? "this card"}`}
                checked={selection.has(key)}
                onChange={() => inbox.select([key], !selection.has(key))}
              />
            </label>
            <button
              type="button"
              data-row-focus
              aria-current={isCurrent}
              tabIndex={isCurrent ? 0 : -1}
              onClick={(event) => onClick(key, event)}
            >
              {card ? (
                <Summary card={card} hasDraft={drafts.some(([id]) => id === key)} />
              ) : (
                <span class="muted">Loading…</span>
              )}
            </button>
          </div>
        );
      }}
    </VirtualList>
  );
}

function Summary({ card, hasDraft }: { card: ShownCard; hasDraft: boolean }) {
  // The list draws its rows again on every frame of a scroll.
  return useMemo(
    () => (
      <>
        <span class="one-line inbox-row-title" title={card.title}>
          {titleOf(card)}
        </span>
        <span class="small muted">
          {card.snoozedUntil ? `until ${momentText(card.snoozedUntil)}` : <Waited since={card.createdAt} />}
        </span>
        <span class="one-line small muted inbox-row-facts">
          <span class="visually-hidden">{CARD_LOOKS[card.kind].label} from </span>
          <span>{actorName(card.source)}</span>
          <Project path={card.project} />
          <Branch name={card.origin?.branch} />
        </span>
        <span class="small muted">{hasDraft ? "draft" : card.count > 1 && `×${card.count}`}</span>
      </>
    ),
    [card, hasDraft],
  );
}
