import type { Agent, Agents } from "../agents/agents";
import { type Clock, MINUTE_MS } from "../base/clock";
import { type DueAt, earliest } from "../base/reconcile";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Holds } from "../inbox/holds";
import { KEEPER } from "../ledger/ledger";
import type { Deliveries, Delivery } from "../sessions/deliveries";
import { isFinishedTurn } from "../sessions/questions";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Store } from "../store/store";
import { AUDIT_TOPIC } from "../verdicts/rejections";
import { handOffText } from "./briefing";
import type { Router } from "./router";

/** For this long a card may travel to its watcher: in the inbox, but not announced. */
const TRAVEL_LIMIT_MS = 2 * MINUTE_MS;
const REPLY_LIMIT_MS = 30 * MINUTE_MS;
// Where the person looks is a guess, so it may not keep a card off the badge for long.
const IN_VIEW_LIMIT_MS = 5 * MINUTE_MS;
const TOO_SLOW = "It did not reach the overseer in time.";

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

/** Carries cards to their watcher, holds each once it has arrived, and lets go at the first sign that nothing will come of it. */
export class HandOffs {
  /** The cards whose time to travel runs from when the person looked away. That of any other runs from its raising. */
  private readonly waitedInView = new Set<string>();

  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { store, holds, deliveries } = this.needs;
    const underWay = () => [...holds.held(), ...holds.travelling()];
    const deadlines = underWay().map((card) => store.transaction(() => this.advance(card)));
    const wanted = new Set([...underWay(), ...holds.screened()].map((card) => card.id));
    for (const id of this.waitedInView) if (!wanted.has(id)) this.waitedInView.delete(id);
    const isHandOff =
      "origin = 'keeper' AND card_id IS NOT NULL AND card_id NOT IN (SELECT id FROM cards WHERE topic = ?)";
    for (const delivery of deliveries.where(`status = 'queued' AND ${isHandOff}`, [AUDIT_TOPIC])) {
      if (!wanted.has(delivery.cardId ?? "")) deliveries.drop(delivery);
    }
    return earliest(deadlines);
  }

  /** A call of one of our tools can outrun the backend's own news of its turn, and shows as surely that the prompt arrived. */
  noteCall(overseerSession: string): void {
    const { holds, deliveries } = this.needs;
    const sent = deliveries.sent(overseerSession);
    for (const card of holds.travelling()) {
      const delivery = sent.find(({ cardId }) => cardId === card.id);
      if (!delivery) continue;
      deliveries.markArrived(delivery);
      this.advance(card);
    }
  }

  private advance(card: Card): DueAt {
    const { clock, holds, sessions, deliveries, agents, router, isInView } = this.needs;
    const asker = sessions.find(card.sessionId);
    const overseer = agents.find(card.holder ?? card.boundFor ?? "");
    if (!asker || !overseer) return void holds.release(card, "Its overseer or its session is gone.");
    const delivery = deliveries.handOffOf(card.id);
    const matter = { question: isFinishedTurn(card) ? null : card, takesReply: true };
    const reason = router.whyForPerson(asker, overseer, matter) ?? whyOver(delivery);
    if (reason) return void holds.release(card, reason);
    if (delivery) return card.holder ? this.keepHeld(card, overseer, delivery) : this.travel(card, overseer, delivery);
    const isWaiting = isInView(card);
    if (isWaiting) this.waitedInView.add(card.id);
    // No keeper may have run since it was raised, and an outage must not add to its deadline.
    const limitMs = this.waitedInView.has(card.id) ? IN_VIEW_LIMIT_MS : TRAVEL_LIMIT_MS;
    if (Math.abs(clock.now() - card.createdAt) >= limitMs)
      return void holds.release(card, isWaiting ? "You were looking at its terminal." : TOO_SLOW);
    return isWaiting ? card.createdAt + IN_VIEW_LIMIT_MS : void this.send(card, asker, overseer);
  }

  private send(card: Card, asker: Session, overseer: Agent): void {
    const { cards, deliveries, agents } = this.needs;
    const sessionId = agents.ensureSession(overseer).id;
    deliveries.enqueue({ sessionId, origin: "keeper", text: handOffText(card, asker), cardId: card.id });
    cards.record(card, KEEPER, "card.handed-off", { detail: overseer.name });
  }

  private travel(card: Card, overseer: Agent, { createdAt, arrivedAt }: Delivery): DueAt {
    const { clock, holds, sessions } = this.needs;
    const now = clock.now();
    if (now < createdAt - MINUTE_MS) return void holds.release(card, "The clock jumped while it was on its way.");
    const dueAt = (this.waitedInView.has(card.id) ? createdAt : Math.min(createdAt, card.createdAt)) + TRAVEL_LIMIT_MS;
    if (now >= dueAt) return void holds.release(card, TOO_SLOW);
    if (arrivedAt === null) return dueAt;
    if (holds.isStorm()) return void holds.release(card, "Too many cards are held already.");
    holds.hold(card, overseer.id, arrivedAt + REPLY_LIMIT_MS);
    if (card.sessionId && isFinishedTurn(card)) sessions.update(card.sessionId, { unread: false });
    return undefined;
  }

  private keepHeld(card: Card, overseer: Agent, { status, arrivedAt }: Delivery): undefined {
    const { clock, holds } = this.needs;
    // One that a restart put back has to reach the overseer again.
    const cutShort = Math.min(card.heldUntil ?? 0, clock.now() + TRAVEL_LIMIT_MS);
    holds.hold(card, overseer.id, status === "queued" || arrivedAt === null ? cutShort : arrivedAt + REPLY_LIMIT_MS);
  }
}

function whyOver(delivery: Delivery | undefined): string | undefined {
  if (delivery?.status === "delivered") return "The overseer left it unanswered.";
  return delivery?.status === "dropped" ? "You stopped the overseer's turn." : undefined;
}
