import { z } from "zod";
import { type Clock, DAY_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { id } from "../base/fields";
import { LIMITS } from "../base/limits";
import { operation, PERSON } from "../base/operation";
import { oneLine } from "../base/text";
import { readDeadline } from "../base/times";
import type { Card } from "./card";
import type { Cards } from "./cards";
import { type Deferrals, UNDO_WINDOW_MS } from "./deferrals";

const LONGEST_SNOOZE_DAYS = 90;

const ids = z.array(id).min(1, "must name a card").max(LIMITS.cardsAtOnce);
/** Those of the given cards that were still open. */
const changed = z.object({ cards: z.array(z.string()) });

function readSnooze(typed: string, now: number): number {
  const until = readDeadline(typed, now);
  const refuse = (fault: string) => new OverseerError("invalid", `until: "${oneLine(typed, 40)}" ${fault}.`);
  if (until === undefined) throw refuse("is not a length of time or a time, such as 45m, 2d, 14:30 or tomorrow 9am");
  if (until <= now) throw refuse("is not in the future");
  if (until > now + LONGEST_SNOOZE_DAYS * DAY_MS) throw refuse(`is more than ${LONGEST_SNOOZE_DAYS} days away`);
  return until;
}

export function deferralOperations({ clock, cards, deferrals }: { clock: Clock; cards: Cards; deferrals: Deferrals }) {
  /** One card that was settled meanwhile must not spoil it for the rest. With none left, the first says why. */
  function eachOpen(given: string[], change: (card: Card) => void) {
    const open = cards.withIds(given).filter(({ status }) => status === "open");
    if (open.length === 0) cards.getOpen(given[0] ?? "");
    open.forEach(change);
    return { cards: open.map((card) => card.id) };
  }

  return {
    "inbox.snooze": operation({
      description:
        "Keeps cards out of the inbox, its badge and its notifications `until` a time, such as `45m` or `tomorrow 9am`. Their agents keep waiting.",
      callers: PERSON,
      input: z.strictObject({ cards: ids, until: z.string().max(100) }),
      output: changed.extend({ until: z.number() }),
      handle(input, caller) {
        const until = readSnooze(input.until, clock.now());
        return { ...eachOpen(input.cards, (card) => deferrals.snooze(card, until, caller.name)), until };
      },
    }),

    "inbox.dismissSoon": operation({
      description:
        "Takes cards out of the inbox, and dismisses them after `undoWindowMs`. Until then no agent is told, and `inbox.restore` undoes it.",
      callers: PERSON,
      input: z.strictObject({ cards: ids }),
      output: changed.extend({ undoWindowMs: z.int() }),
      handle: (input) => ({
        ...eachOpen(input.cards, (card) => deferrals.dismissSoon(card)),
        undoWindowMs: UNDO_WINDOW_MS,
      }),
    }),

    "inbox.restore": operation({
      description: "Brings back cards that are snoozed, or about to be dismissed.",
      callers: PERSON,
      input: z.strictObject({ cards: ids }),
      output: changed,
      handle: (input, caller) => eachOpen(input.cards, (card) => deferrals.restore(card, caller.name)),
    }),
  };
}
