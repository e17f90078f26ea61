import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { PanelFocus } from "../../extension/panels/messages";
import { call } from "../link/bridge";
import { useOpening } from "../link/opening";
import { IsConnected, useResource } from "../link/use-resource";
import { useDrafts } from "./drafts";
import { useCursor } from "./use-cursor";
import { useTriage } from "./use-triage";

export type View = "open" | "snoozed";

/** The inbox as ids: what is listed, which card is open, and which are selected. */
export function useInbox(focus: PanelFocus) {
  const isConnected = useContext(IsConnected);
  const outline = useResource(() => call("inbox.outline", {}), ["cards"]);
  // The first cards, which are shown until all are listed.
  const top = useOpening()?.inbox;
  const drafts = useDrafts();
  const [view, setView] = useState<View>("open");
  const [selection, setSelection] = useState<ReadonlySet<string>>(new Set());
  // A card to open as soon as it is listed.
  const [wanted, setWanted] = useState<{ id: string; takesKeyboard: boolean }>();
  const triage = useTriage(([id]) => id && setWanted({ id, takesKeyboard: true }));

  const sections = useMemo(() => {
    const { value } = outline;
    const hidden = new Set(triage.hidden.flatMap(({ cards }) => cards));
    const all = view === "open" ? value?.sections : value && [{ name: "snoozed" as const, cards: value.snoozed }];
    return all?.map(({ name, cards }) => ({ name, cards: cards.filter((id) => !hidden.has(id)) }));
  }, [outline.value, view, triage.hidden]);
  const ids = useMemo(() => sections?.flatMap(({ cards }) => cards), [sections]);
  const selected = useMemo(() => ids?.filter((id) => selection.has(id)) ?? [], [ids, selection]);

  const hasWords = (id: string | undefined) => drafts.withWords.some(([card]) => card === id);
  const isWriting = () => !!document.activeElement?.matches(".card textarea");
  const isListed = (id: string) => outline.value?.sections.some(({ cards }) => cards.includes(id));
  const isSnoozed = (id: string) => outline.value?.snoozed.includes(id);
  const isInUse = (id: string) => !isListed(id) && !isSnoozed(id) && (hasWords(id) || isWriting());
  const { cursor, moveTo, choose, unchoose } = useCursor({
    ids,
    didTakeOut: triage.didTakeOut,
    isInUse: (id) => isWriting() || isInUse(id),
  });

  function showView(next: View) {
    if (next === view) return;
    triage.showAll();
    setSelection(new Set());
    setView(next);
  }

  // Whoever is sent here expects another card than the one that was left open, so that one takes no digit meanwhile.
  useLayoutEffect(() => {
    unchoose();
    setWanted(focus.card ? { id: focus.card, takesKeyboard: true } : undefined);
  }, [focus]);

  // A page that was hidden has an old list, so where to go is decided from a new one.
  const hasListed = useRef(false);
  useEffect(() => {
    if (!isConnected || !outline.value) return undefined;
    const isNew = !hasListed.current;
    hasListed.current = true;
    // The person has already picked one of the first cards.
    if (isNew && cursor.isChosen && !focus.card) return undefined;
    let isWanted = true;
    const stop = () => {
      isWanted = false;
    };
    addEventListener("keydown", stop, true);
    addEventListener("pointerdown", stop, true);
    void (isNew ? Promise.resolve(outline.value) : call("inbox.outline", {})).then(({ sections, snoozed }) => {
      const open = sections.flatMap(({ cards }) => cards);
      const id =
        [focus.card, hasWords(cursor.id) ? cursor.id : undefined].find(
          (each) => each && (open.includes(each) || snoozed.includes(each)),
        ) ?? open[0];
      const isThere = focus.card && ids?.includes(focus.card);
      if (!isWanted || !id || (isThere && id === focus.card) || (!focus.card && isWriting())) return;
      showView(open.includes(id) ? "open" : "snoozed");
      setWanted({ id, takesKeyboard: !!focus.card || document.hasFocus() });
    }, stop);
    return () => {
      stop();
      removeEventListener("keydown", stop, true);
      removeEventListener("pointerdown", stop, true);
    };
  }, [focus, outline.value === undefined]);

  useLayoutEffect(() => {
    if (!wanted || !ids?.includes(wanted.id)) return;
    moveTo(wanted.id, { isChosen: true, takesKeyboard: wanted.takesKeyboard });
    setWanted(undefined);
  }, [wanted, ids]);

  return {
    ...{
      outline,
      top: view === "open" ? top : undefined,
      sections,
      ids,
      view,
      showView,
      triage,
      cursor,
      moveTo,
      selection,
      selected,
    },
    choose(id: string | undefined) {
      setWanted(undefined);
      choose(id);
    },
    select(cards: string[], isSelected: boolean) {
      const changed = new Set(cards);
      setSelection((all) => new Set(isSelected ? [...all, ...cards] : [...all].filter((id) => !changed.has(id))));
    },
    clearSelection: () => setSelection(new Set()),
    /** Whether a card that the person was answering has gone for good. */
    isGone: (id: string) =>
      !!outline.value && !isListed(id) && !isSnoozed(id) && !triage.didTakeOut(id) && !triage.mayComeBack(id),
  };
}

export type InboxState = ReturnType<typeof useInbox>;
