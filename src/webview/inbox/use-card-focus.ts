import { useLayoutEffect, useState } from "preact/hooks";
import type { PanelFocus } from "../../extension/panels/messages";
import type { Card } from "../../overseer/inbox/card";

/** The card that gets the keyboard: the one that the editor asked for, or the neighbour of one just settled. */
export function useCardFocus(focus: PanelFocus, cards: Card[] = []) {
  const [spotlight, setSpotlight] = useState<PanelFocus>();
  useLayoutEffect(() => setSpotlight(focus), [focus]);

  function moveOnFrom(card: Card): void {
    const holder = document.activeElement?.closest("article");
    // A slow call may return when the person is already typing elsewhere.
    if (!document.hasFocus() || (holder && holder.id !== card.id)) return;
    const index = cards.indexOf(card);
    setSpotlight({ card: (cards[index + 1] ?? cards[index - 1])?.id });
  }

  return { spotlight, moveOnFrom };
}
