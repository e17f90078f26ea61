import { OverseerError } from "../base/errors";
import type { Caller } from "../base/operation";
import { oneLine } from "../base/text";
import type { Sessions } from "../sessions/sessions";
import type { MemoryAccess } from "./access";
import type { MemoryItems } from "./items";

const SHOWN_LENGTH = 200;

export interface CitingNeeds {
  sessions: Sessions;
  memoryItems: MemoryItems;
  memoryAccess: MemoryAccess;
}

/** A reason, followed by the items that it rests on in the memory's own words. An id in the reason counts too. */
export function withItemsNamed(needs: CitingNeeds, caller: Caller, reason: string, reliedOn: string[]): string {
  const session = needs.sessions.find(caller.sessionId);
  const access = session && needs.memoryAccess.of(session);
  const known = (access ? [access.own, ...access.alsoSearched] : []).flatMap((owner) =>
    needs.memoryItems.inForce(owner),
  );
  const stray = reliedOn.find((id) => !known.some((item) => item.id === id));
  if (stray) throw new OverseerError("invalid", `reliedOn: no item "${oneLine(stray, 80)}" holds in your memory.`);
  const items = known.filter(({ id }) => reliedOn.includes(id) || reason.includes(id));
  return [reason, ...items.map(({ id, kind, text }) => `Relied on ${kind} ${id}: ${oneLine(text, SHOWN_LENGTH)}`)].join(
    "\n",
  );
}
