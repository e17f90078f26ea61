import type { Agents } from "../agents/agents";
import { type Clock, MINUTE_MS } from "../base/clock";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Holds } from "../inbox/holds";
import { KEEPER } from "../ledger/ledger";
import type { Deliveries } from "../sessions/deliveries";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import { handOffText } from "./briefing";
import { HAND_OFF_LIMIT_MS, type Router } from "./router";

const REPLY_LIMIT_MS = 30 * MINUTE_MS;
// Where the person looks is a guess, so it may not keep a question out of the inbox for long.
const IN_VIEW_LIMIT_MS = 5 * MINUTE_MS;

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  holds: Holds;
  sessions: Sessions;
  deliveries: Deliveries;
  agents: Agents;
  router: Router;
  isInView(card: Card): boolean;
}

/** Carries held questions to their overseer, and gives them to the person at the first sign that it will not answer. */
export function reconcileHandOffs(needs: Needs): undefined {
  const { store, holds, deliveries } = needs;
  for (const card of holds.held()) store.transaction(() => advance(card, needs));
  const held = new Set([...holds.held(), ...holds.screened()].map((card) => card.id));
  for (const delivery of deliveries.where("status = 'queued' AND origin = 'keeper' AND card_id IS NOT NULL")) {
    if (!held.has(delivery.cardId ?? "")) deliveries.drop(delivery);
  }
}

function advance(card: Card, { clock, cards, holds, sessions, deliveries, agents, router, isInView }: Needs): void {
  const asker = sessions.find(card.sessionId);
  const overseer = agents.find(card.holder ?? "");
  if (!asker || !overseer) {
    holds.release(card, "Its overseer or its session is gone.");
    return;
  }
  const reason = router.whyForPerson(asker, card, true);
  const delivery = deliveries.handOffOf(card.id);
  if (reason) {
    holds.release(card, reason);
  } else if (delivery?.status === "delivered") {
    holds.release(card, "The overseer left it unanswered.");
  } else if (delivery?.status === "dropped") {
    holds.release(card, "You stopped the overseer's turn.");
  } else if (delivery?.status === "queued") {
    // One that a restart put back has to reach the overseer again.
    holds.hold(card, overseer.name, Math.min(card.heldUntil ?? 0, clock.now() + HAND_OFF_LIMIT_MS));
  } else if (delivery) {
    if (delivery.arrivedAt !== null) holds.hold(card, overseer.name, delivery.arrivedAt + REPLY_LIMIT_MS);
  } else if (isInView(card)) {
    holds.hold(card, overseer.name, card.createdAt + IN_VIEW_LIMIT_MS);
  } else {
    const sessionId = agents.ensureSession(overseer).id;
    deliveries.enqueue({ sessionId, origin: "keeper", text: handOffText(card, asker), cardId: card.id });
    holds.hold(card, overseer.name, clock.now() + HAND_OFF_LIMIT_MS);
    cards.record(card, KEEPER, "card.handed-off", { detail: overseer.name });
  }
}
