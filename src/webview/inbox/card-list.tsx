import { useMemo, useState } from "preact/hooks";
import { call } from "../link/bridge";
import { useResource } from "../link/use-resource";
import { VirtualList } from "../parts/virtual-list";
import { CardHeading, CardRow, type Heading, ROW_HEIGHT } from "./card-row";
import { useDrafts } from "./drafts";
import type { InboxState } from "./use-inbox";

/** Cards are fetched for whole blocks of rows, so that a short scroll needs no call. */
const BLOCK_ROWS = 20;

type Row = { key: string; heading?: Heading };
type Section = { name: Heading["name"]; cards: string[]; count?: number };

function rowsOf({ name, cards, count = cards.length }: Section): Row[] {
  return cards.length === 0 ? [] : [{ key: name, heading: { name, count } }, ...cards.map((key) => ({ key }))];
}

/** The list's rows, and the cards of those in sight and near it. */
export function useRows({ sections, top }: InboxState) {
  const [[first, last], setBlocks] = useState([0, 1] as [number, number]);
  const rows = useMemo(() => (sections ?? top?.sections ?? []).flatMap(rowsOf), [sections, top]);
  const near = rows.slice(Math.max(0, first - 1) * BLOCK_ROWS, (last + 2) * BLOCK_ROWS);
  const cards = near.flatMap(({ key, heading }) => (heading ? [] : key));
  const fetched = useResource(
    async () => (sections ? call("inbox.get", { cards }) : undefined),
    ["cards"],
    sections && cards.join(),
  );
  const items = fetched.value?.items ?? top?.items;
  return {
    rows,
    error: fetched.error,
    retry: fetched.retry,
    cardOf: (id: string | undefined) => items?.find((card) => card.id === id),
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
      rowHeight={ROW_HEIGHT}
      spotlight={cursor.spotlight}
      onSight={rows.onSight}
      isSkipped={({ heading }) => heading !== undefined}
    >
      {({ key, heading }) =>
        heading ? (
          <CardHeading {...heading} />
        ) : (
          <CardRow
            card={rows.cardOf(key)}
            isCurrent={key === cursor.id}
            isSelected={selection.has(key)}
            hasDraft={drafts.some(([id]) => id === key)}
            onTick={() => inbox.select([key], !selection.has(key))}
            onClick={(event) => onClick(key, event)}
          />
        )
      }
    </VirtualList>
  );
}
