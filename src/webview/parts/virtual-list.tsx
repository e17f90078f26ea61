import "./virtual-list.css";
import { defaultRangeExtractor, type Range } from "@tanstack/virtual-core";
import type { ComponentChildren } from "preact";
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { moveFor } from "./list-keys";
import { useVirtualizer } from "./use-virtualizer";

const SPARE_ROWS = 6;
/** How close to an end the rows in sight are when the next page is asked for. */
const NEAR_ROWS = 20;

export interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  keyOf(item: Item): string;
  /** A guess in pixels. Each row is measured once it is drawn. */
  rowHeight: number;
  gap?: number;
  /** Loads the page after the last row. */
  onNearEnd?: (() => void) | undefined;
  /** Told which rows are in sight, for a list that fetches only their contents. */
  onSight?(first: number, last: number): void;
  /** For a conversation: the list starts at its end, and stays there as rows are added or grow. */
  followsEnd?: boolean;
  /** Scrolls to this row and gives it the keyboard, once for each new object, as soon as the row exists. */
  spotlight?: { key: string } | undefined;
  /** Rows that the arrow keys pass over, such as a group's heading. */
  isSkipped?(item: Item): boolean;
  /** These scroll with the rows. */
  header?: ComponentChildren;
  footer?: ComponentChildren;
  /** A row's content. The keyboard goes to its element with `data-row-focus`, or else to the row. */
  children(item: Item, index: number): ComponentChildren;
}

/**
 * A page's scrolling body, which draws only the rows in sight and the one that last had the keyboard. So whatever
 * must outlive scrolling belongs outside the row. The arrows, J, K, Page Up, Page Down, Home and End move between rows.
 */
export function VirtualList<Item>(props: VirtualListProps<Item>) {
  const { items, keyOf, spotlight, followsEnd = false } = props;
  const scroller = useRef<HTMLElement>(null);
  const isScrolled = useRef(false);
  const header = useRef<HTMLDivElement>(null);
  const [headerHeight, setHeaderHeight] = useState(0);
  const [current, setCurrent] = useState<{ key: string; takesKeyboard?: boolean }>();
  const keys = useMemo(() => items.map(keyOf), [items]);
  const currentIndex = useMemo(() => (current ? keys.indexOf(current.key) : -1), [keys, current]);

  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keys[index] ?? index, [keys]),
    estimateSize: () => props.rowHeight,
    gap: props.gap,
    overscan: SPARE_ROWS,
    scrollMargin: headerHeight,
    // Anchoring to the end also keeps the reader's place when rows arrive above it.
    anchorTo: followsEnd || isScrolled.current ? "end" : "start",
    followOnAppend: followsEnd,
    scrollEndThreshold: followsEnd ? 40 : -1,
    rangeExtractor: useCallback((range: Range) => withRow(defaultRangeExtractor(range), currentIndex), [currentIndex]),
  });
  const rows = virtualizer.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeaderHeight(header.current?.offsetHeight ?? 0));
    if (header.current) observer.observe(header.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => void (followsEnd && virtualizer.scrollToEnd()), [followsEnd && items.length > 0]);
  useLayoutEffect(() => spotlight && setCurrent({ key: spotlight.key, takesKeyboard: true }), [spotlight]);
  useLayoutEffect(() => {
    const row = current?.takesKeyboard && scroller.current?.querySelector(`[data-index="${currentIndex}"]`);
    if (!current || !(row instanceof HTMLElement)) return;
    current.takesKeyboard = false;
    (row.querySelector<HTMLElement>("[data-row-focus]") ?? row).focus({ preventScroll: true });
    virtualizer.scrollToIndex(currentIndex);
  });
  // A row that changes places leaves the page for a moment, and would lose the keyboard.
  const holder = scroller.current?.contains(document.activeElement) ? document.activeElement : null;
  useLayoutEffect(() => {
    if (holder instanceof HTMLElement && document.activeElement === document.body)
      holder.focus({ preventScroll: true });
  });
  useEffect(() => props.onSight?.(startIndex, endIndex), [startIndex, endIndex]);
  const isNearEnd = endIndex + NEAR_ROWS >= items.length;
  useEffect(() => void (isNearEnd && props.onNearEnd?.()), [isNearEnd, keys.at(-1), !props.onNearEnd]);

  // Reading the offset while drawing would force a layout.
  function onScroll() {
    isScrolled.current = scroller.current?.scrollTop !== 0;
  }

  function onKeyDown(event: KeyboardEvent) {
    const isInRow = (event.target as Element).closest(".virtual-row") !== null;
    if (!isInRow && event.target !== scroller.current) return;
    const page = Math.max(1, endIndex - startIndex);
    const move = moveFor(event, isInRow ? currentIndex : startIndex - 1, { count: items.length, page });
    if (!move) return;
    event.preventDefault();
    let { index } = move;
    while (index in items && props.isSkipped?.(items[index] as Item)) index += move.step;
    const key = keys[index];
    if (key !== undefined) setCurrent({ key, takesKeyboard: true });
    else if (index < 0) virtualizer.scrollToOffset(0);
  }

  return (
    <section
      ref={scroller}
      class="page-body virtual-list"
      aria-label={props.label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: whatever scrolls has to take the keyboard
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
    >
      <div ref={header} class="virtual-header">
        {props.header}
      </div>
      <ul style={{ height: `${virtualizer.getTotalSize()}px` }}>
        {rows.map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            class="virtual-row"
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={props.onNearEnd ? -1 : items.length}
            tabIndex={-1}
            style={{ top: `${start - headerHeight}px` }}
            onFocusIn={() => current?.key === key || setCurrent({ key: String(key) })}
          >
            <Content draw={props.children} item={items[index] as Item} index={index} />
          </li>
        ))}
      </ul>
      {props.footer}
    </section>
  );
}

/** Scrolling draws the list again, but not the rows that stay in it. */
function Content<Item>({ draw, item, index }: { draw: VirtualListProps<Item>["children"]; item: Item; index: number }) {
  return <>{useMemo(() => draw(item, index), [draw, item, index])}</>;
}

function withRow(indexes: number[], index: number): number[] {
  return index < 0 || indexes.includes(index) ? indexes : [...indexes, index].sort((a, b) => a - b);
}
