import { z } from "zod";
import type { Clock } from "../base/clock";
import { id, nothing } from "../base/fields";
import { LIMITS } from "../base/limits";
import { operation, PERSON } from "../base/operation";
import { type Card, card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Interrupts } from "../inbox/interrupts";
import { blocksAgent, deservesNotification } from "../inbox/urgency";
import { IS_VISIBLE } from "../inbox/visibility";
import type { Settings } from "../settings/settings";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";
import { isUndisturbed } from "./do-not-disturb";
import { type Windows, windowReport } from "./windows";

// Left to itself, SQLite visits every open card. The plus after it keeps that index out.
const UNANNOUNCED =
  "seq IN (SELECT seq FROM cards INDEXED BY cards_to_page WHERE status = 'open' AND announced_at IS NULL)";

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  windows: Windows;
  settings: Settings;
  interrupts: Interrupts;
  /** Whether the person is looking at the terminal that this card came from. */
  isInView(card: Card): boolean;
}

export function windowOperations({ store, clock, cards, windows, settings, interrupts, isInView }: Needs) {
  return {
    "windows.report": operation({
      description: "Tells the host a window's focus and terminals.",
      callers: PERSON,
      input: windowReport,
      output: nothing,
      handle(report) {
        windows.update(report);
        return {};
      },
    }),

    "inbox.find": operation({
      description: "Gives those of these cards that are still in the inbox.",
      callers: PERSON,
      input: z.strictObject({ cards: z.array(id).max(LIMITS.page) }),
      output: z.object({ items: z.array(card) }),
      handle: (input) => ({
        items: input.cards.flatMap((each) => cards.where(`${IS_VISIBLE} AND id = ?2`, [clock.now(), each])),
      }),
    }),

    "windows.claimNotifications": operation({
      description: "Gives the focused window the cards that nobody has announced yet, once.",
      callers: PERSON,
      input: z.strictObject({ window: id, announces: z.enum(["all", "blocking", "none"]).default("all") }),
      output: z.object({ cards: z.array(card) }),
      handle({ window, announces }) {
        if (!windows.reports().some((report) => report.window === window && report.focused)) return { cards: [] };
        if (isUndisturbed({ clock, settings })) return { cards: [] };
        const now = clock.now();
        const fresh = cards.where(`${UNANNOUNCED} AND +${IS_VISIBLE} AND bound_for IS NULL ORDER BY seq`, [now]);
        const claimed = fresh.filter((each) => !isInView(each));
        for (const each of claimed) updateRow(store, "cards", each.id, { announcedAt: now, pagedAt: null });
        // What the window would not show anyway costs no overseer its budget.
        const wanted = claimed.filter((each) => announces === "all" || (announces === "blocking" && blocksAgent(each)));
        const admitted = interrupts.admit(wanted.filter(deservesNotification));
        return { cards: wanted.filter((each) => !deservesNotification(each) || admitted.includes(each)) };
      },
    }),
  };
}
