import { MINUTE_MS } from "../../../src/overseer/base/clock";
import type { Raised, Sort } from "../facts";
import type { World } from "../world";
import { BrokenPromise } from "./broken";
import type { Sight } from "./sight";

/** What the manual promises for each sort of card, stated apart from the product's constants. */
const TERMS: Record<Sort, { hiddenForMs: number; overseerMay: string[] }> = {
  "the person's": { hiddenForMs: 0, overseerMay: [] },
  approval: { hiddenForMs: 0, overseerMay: [] },
  alert: { hiddenForMs: 2 * MINUTE_MS, overseerMay: ["card.silenced", "card.merged"] },
  // Two minutes to reach its overseer, and thirty for the reply.
  question: { hiddenForMs: 32 * MINUTE_MS, overseerMay: ["card.answered"] },
};
const ENDINGS = ["card.answered", "card.dismissed", "card.withdrawn", "card.silenced", "card.merged", "card.reopened"];

/** The ledger's row that closed this card, unless it is open. */
export function endingOf(sight: Sight, card: string | undefined) {
  const last = sight.historyOf.get(card)?.findLast(({ action }) => ENDINGS.includes(action));
  return last?.action === "card.reopened" ? undefined : last;
}

/** Promise 1. Returns the true time at which the next hidden card is due. */
export function checkFailsOpen({ facts, time, isDiskFaulty }: World, sight: Sight): number {
  const visible = new Map(sight.inbox.map((card) => [card.id, card]));
  const dueOf = ({ sort, sinceMs, isShown }: Raised) => (isShown ? 0 : sinceMs + TERMS[sort].hiddenForMs);
  let nextDueMs = Infinity;
  for (const card of facts.raised.values()) {
    const id = sight.cardWith.get(card.token);
    const ending = endingOf(sight, id);
    const about = `the card ${card.token} (${card.sort}, ${id})`;
    if (visible.has(id)) {
      // One that is on its way to an overseer may yet be held. Any other is the person's from now on.
      card.isShown ||= visible.get(id).boundFor === null && !visible.get(id).holder;
      // While the person looks at its terminal it waits in the inbox, for up to five minutes, before it sets out.
      const hasSetOut = sight.historyOf.get(id).some(({ action }) => action === "card.handed-off");
      if (!hasSetOut) card.sinceMs = Math.max(card.sinceMs, time.trueMs + 5 * MINUTE_MS);
    } else if (ending) {
      const { actor, action } = ending;
      const isOverseers = facts.overseersActs.has(id) && TERMS[card.sort].overseerMay.includes(action) && !card.isShown;
      const isRightful =
        actor === "person" ? facts.personsActs.has(id) : action === "card.withdrawn" ? card.isMoot() : isOverseers;
      if (!isRightful)
        throw new BrokenPromise(action === "card.answered" ? 3 : 1, `${about} got ${action} from ${actor}`);
      continue;
    } else if (id && dueOf(card) <= time.trueMs) throw new BrokenPromise(1, `${about} is hidden past its deadline`);
    if (!card.isShown && dueOf(card) > time.trueMs) nextDueMs = Math.min(nextDueMs, dueOf(card));
  }
  for (const [token, { who, isMoot }] of facts.blocked) {
    const id = sight.cardWith.get(token);
    if (isMoot()) facts.blocked.delete(token);
    else if (!facts.raised.has(token) && !visible.has(id) && !facts.personsActs.has(id) && !isDiskFaulty)
      throw new BrokenPromise(1, `${who} waits for ${token}, and the inbox does not show it`);
  }
  return nextDueMs;
}

/** After hours in which nothing was wrong and the person settled every card. */
export function checkNobodyIsStranded({ facts }: World, sight: Sight): void {
  for (const [token, { who, isMoot }] of facts.blocked) {
    const id = sight.cardWith.get(token);
    const wasLeft = facts.personsActs.get(id)?.has("dismissal") && facts.raised.has(token);
    if (!isMoot() && !wasLeft) throw new BrokenPromise(1, `${who} still waits for ${token} (${id})`);
  }
  for (const { name, state, switchedOn, detail } of sight.agents)
    if (switchedOn && state !== "idle" && state !== "working")
      throw new BrokenPromise(1, `${name} is still ${state}: ${detail}`);
}
