import { useRef, useState } from "preact/hooks";
import { call } from "../link/bridge";
import type { GivenAnswer } from "./answer-form";
import { useDrafts } from "./drafts";
import { momentText } from "./times";

// By then the host's own list has caught up.
const HIDDEN_FOR_MS = 3000;
// The offer ends a little before the host's window does, so that it never fails.
const SPARE_MS = 1500;
const SNOOZE_UNDO_MS = 15_000;

interface Deed {
  text: string;
  cards: string[];
}

/** What the person does to cards. Each leaves the list at once, without waiting for the host, and can be brought back. */
export function useTriage(onBack: (cards: string[]) => void) {
  const drafts = useDrafts();
  const [hidden, setHidden] = useState<{ cards: string[] }[]>([]);
  const [deeds, setDeeds] = useState<Deed[]>([]);
  const [error, setError] = useState<string>();
  // A card can leave the list before the call that took it out returns.
  const leaving = useRef(new Set<string>()).current;
  const underWay = useRef<Promise<unknown>>(Promise.resolve());
  const undoable = useRef<Deed[]>([]);

  function offer(change: (deeds: Deed[]) => Deed[]) {
    undoable.current = change(undoable.current);
    setDeeds(undoable.current);
  }

  function hide<Outcome>(cards: string[], work: Promise<Outcome>): Promise<Outcome> {
    const batch = { cards };
    const show = () => setHidden((all) => all.filter((each) => each !== batch));
    setError(undefined);
    setHidden((all) => [...all, batch]);
    underWay.current = Promise.allSettled([underWay.current, work.then(() => setTimeout(show, HIDDEN_FOR_MS), show)]);
    return work;
  }

  function remember(deed: Deed, forMs: number, onFinal?: () => void) {
    offer((all) => [...all, deed]);
    setTimeout(() => {
      if (undoable.current.includes(deed)) onFinal?.();
      offer((all) => all.filter((each) => each !== deed));
    }, forMs);
  }

  const fail = ({ message }: Error) => setError(message);
  const restore = (cards: string[]) => call("inbox.restore", { cards });

  return {
    hidden,
    error,
    latest: deeds.at(-1),
    showAll: () => setHidden([]),
    closeError: () => setError(undefined),
    didTakeOut: (id: string) => leaving.has(id) || hidden.some(({ cards }) => cards.includes(id)),
    mayComeBack: (id: string) => deeds.some(({ cards }) => cards.includes(id)),

    async answer(card: string, answer: GivenAnswer) {
      leaving.add(card);
      try {
        const outcome = await call("inbox.answer", { card, ...answer });
        drafts.discard(card);
        return await hide([card], Promise.resolve(outcome));
      } finally {
        leaving.delete(card);
      }
    },

    dismiss(given: string[], named: string): void {
      const work = call("inbox.dismissSoon", { cards: given }).then(({ cards, undoWindowMs }) => {
        const deed = { text: `Dismissed ${named}.`, cards };
        remember(deed, undoWindowMs - SPARE_MS, () => drafts.discard(cards));
      });
      hide(given, work).catch(fail);
    },

    /** It rejects a time that the host cannot read, so the cards stay until it has. */
    async snooze(given: string[], named: string, typed: string) {
      for (const card of given) leaving.add(card);
      try {
        const { cards, until } = await call("inbox.snooze", { cards: given, until: typed });
        const text = `Snoozed ${named} until ${momentText(until)}.`;
        remember({ text, cards }, SNOOZE_UNDO_MS);
        await hide(cards, Promise.resolve());
      } finally {
        for (const card of given) leaving.delete(card);
      }
    },

    unsnooze: (cards: string[]) => void hide(cards, restore(cards)).catch(fail),

    /** It may be asked for before the host has confirmed what it is to undo. */
    async undo() {
      await underWay.current;
      const deed = undoable.current.at(-1);
      if (!deed) return;
      offer((all) => all.filter((each) => each !== deed));
      const back = new Set(deed.cards);
      await restore(deed.cards).then(() => {
        setHidden((all) => all.filter(({ cards }) => !cards.some((id) => back.has(id))));
        onBack(deed.cards);
      }, fail);
    },
  };
}

export type Triage = ReturnType<typeof useTriage>;
