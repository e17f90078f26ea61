import { useLayoutEffect, useRef, useState } from "preact/hooks";
import * as z from "zod/mini";
import { useKept } from "../link/use-kept";

/** Longer than a double press, or than a finger needs to stop. */
export const GUARD_MS = 600;

export interface Cursor {
  id: string | undefined;
  /** False when the card took the place of another by itself, so that the person may not have noticed. */
  isChosen: boolean;
  /** For how long after it shows it takes no option. */
  guardMs: number;
  spotlight?: { key: string } | undefined;
}

interface Needs {
  /** In order. Undefined until they are known. */
  ids: string[] | undefined;
  /** Whether it was the person who took this card out of the list, here. */
  didTakeOut(id: string): boolean;
  /** Whether they are writing in it, so that it must stay although it has left the list. */
  isInUse(id: string): boolean;
}

/** The card that is open. It is held by its id, so nothing that arrives or moves changes what a key acts on. */
export function useCursor({ ids, didTakeOut, isInUse }: Needs) {
  const [keptId, keep] = useKept("inbox-card", z.optional(z.string()), undefined);
  const [cursor, setCursor] = useState<Cursor>({ id: keptId, isChosen: false, guardMs: GUARD_MS });
  const order = useRef({ ids: [] as string[], changedAt: 0 });

  function moveTo(id: string | undefined, how: { isChosen: boolean; guardMs?: number; takesKeyboard: boolean }) {
    const spotlight = id && how.takesKeyboard ? { key: id } : undefined;
    setCursor({ id, isChosen: how.isChosen, guardMs: how.guardMs ?? GUARD_MS, spotlight });
    keep(() => id);
  }

  useLayoutEffect(() => {
    if (!ids) return;
    const before = order.current.ids;
    if (ids !== before) {
      const isSame = ids.length === before.length && ids.every((id, index) => id === before[index]);
      order.current = { ids, changedAt: isSame ? order.current.changedAt : performance.now() };
    }
    const { id } = cursor;
    if (id === undefined ? ids.length === 0 : ids.includes(id)) return;
    const wasTakenOut = id !== undefined && didTakeOut(id);
    if (id !== undefined && !wasTakenOut && isInUse(id)) return;
    const left = new Set(ids);
    const at = before.indexOf(id ?? "");
    const isLeft = (each: string) => left.has(each);
    const neighbour = at < 0 ? undefined : (before.slice(at).find(isLeft) ?? before.findLast(isLeft));
    // Focusing a page that has not got the keyboard would take it from the editor.
    const takesKeyboard = wasTakenOut && document.hasFocus();
    moveTo(neighbour ?? ids[0], { isChosen: wasTakenOut && neighbour !== undefined, takesKeyboard });
  });

  return {
    cursor,
    moveTo,
    unchoose: () => setCursor((now) => ({ ...now, isChosen: false, guardMs: GUARD_MS })),
    /** By the person's key or click. If the list has just moved, that may not be the row that they aimed at. */
    choose(id: string | undefined) {
      const guardMs = Math.max(0, order.current.changedAt + GUARD_MS - performance.now());
      moveTo(id, { isChosen: true, guardMs, takesKeyboard: true });
    },
  };
}

/** False until `shown`, the words of the open card, has been on screen for the cursor's guard. */
export function useHasBeenSeen(cursor: Cursor, shown: string | undefined): boolean {
  const [seen, setSeen] = useState<{ cursor: Cursor; shown: string }>();
  useLayoutEffect(() => {
    if (shown === undefined) return undefined;
    const see = () => setSeen({ cursor, shown });
    const isReworded = seen?.cursor === cursor;
    if (cursor.guardMs === 0 && !isReworded) return see();
    const timer = setTimeout(see, isReworded ? GUARD_MS : cursor.guardMs);
    return () => clearTimeout(timer);
  }, [cursor, shown]);
  return seen?.cursor === cursor && seen.shown === shown;
}
