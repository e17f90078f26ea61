import { type Agents, GLOBAL_OVERSEER } from "../agents/agents";
import { type Clock, DAY_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import type { Log } from "../base/log";
import { clipMiddle, fenced, fill } from "../base/text";
import { type Card, hasSameWords, type NewCard, type Screen } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Holds } from "../inbox/holds";
import type { Judgments } from "../inbox/judgments";
import { isNeverHeld } from "../inbox/never-held";
import { SCREENING_WINDOW_MS } from "../inbox/visibility";
import type { Deliveries } from "../sessions/deliveries";
import type { Store } from "../store/store";
import screenPrompt from "./prompts/screen.md";
import type { Purview } from "./purview";

const BODY_LENGTH = 2000;
// A key whose words keep changing would cost a turn each time. In the inbox its repeats fold for nothing.
const SCREENINGS_OF_A_KEY_A_DAY = 5;

interface Needs {
  store: Store;
  clock: Clock;
  log: Log;
  cards: Cards;
  holds: Holds;
  judgments: Judgments;
  agents: Agents;
  deliveries: Deliveries;
  purview: Purview;
}

/** Holds alerts for the global overseer to judge, and lets them go at the first sign that it will not. */
export class Screening {
  constructor(private readonly needs: Needs) {}

  /** A fault here must not cost the person the card. */
  decide(draft: NewCard): ReturnType<Screen> {
    try {
      return this.routeOf(draft);
    } catch (error) {
      this.needs.log("error", `A card could not be screened: ${messageOf(error)}`);
      return {};
    }
  }

  private routeOf(draft: NewCard): ReturnType<Screen> {
    const { clock, cards, judgments } = this.needs;
    const { topic, key = null } = draft;
    if (isNeverHeld(draft) || this.whyNotScreened(draft)) return {};
    if (judgments.isKeyWanted(topic, key)) return { reason: "You wanted cards with this key." };
    const screenedToday = "topic = ?1 AND key = ?2 AND screened_at > ?3 - ?4 AND screened_at <= ?3 ORDER BY seq DESC";
    const earlier = cards.where(screenedToday, [topic, key, clock.now(), DAY_MS]);
    const repeatOf = earlier.find((each) => this.standsFor(each, draft));
    if (repeatOf) return { repeatOf };
    if (earlier.length >= SCREENINGS_OF_A_KEY_A_DAY) return { reason: "It keeps coming back." };
    return { hold: { holder: GLOBAL_OVERSEER, forMs: SCREENING_WINDOW_MS } };
  }

  reconcile(): undefined {
    for (const card of this.needs.holds.screened()) this.needs.store.transaction(() => this.advance(card));
  }

  private advance(card: Card): void {
    const { holds, agents, deliveries } = this.needs;
    const status = deliveries.handOffOf(card.id)?.status;
    const reason = this.whyNotScreened(card);
    if (reason) holds.release(card, reason);
    else if (status === "delivered") holds.release(card, "The overseer did not judge it.");
    else if (status === "dropped") holds.release(card, "You stopped the overseer's turn.");
    else if (!status) {
      const sessionId = agents.ensureSession(agents.get(GLOBAL_OVERSEER)).id;
      deliveries.enqueue({ sessionId, origin: "keeper", text: screeningText(card), cardId: card.id });
    }
  }

  /** Only the global overseer screens, and only what is on its own watch. */
  private whyNotScreened(card: Pick<NewCard, "sessionId" | "project">): string | undefined {
    const { agents, purview } = this.needs;
    const global = agents.get(GLOBAL_OVERSEER);
    return (
      purview.whyAway(global) ?? (purview.mayHold(global, card) ? undefined : "It is not the overseer's to screen.")
    );
  }

  /** A merged card stands for its repeats only while the card that it joined does. */
  private standsFor(earlier: Card, draft: NewCard): boolean {
    if (!hasSameWords(earlier, draft) || earlier.sessionId !== (draft.sessionId ?? null)) return false;
    if (earlier.status !== "merged") return earlier.status === "silenced";
    const status = this.needs.cards.find(earlier.mergedInto ?? "")?.status;
    return status === "open" || status === "silenced";
  }
}

function screeningText({ id, source, key, title, body }: Card): string {
  const lines = [`From: ${source}`, `Key: ${key}`, `Alert: ${title}`, clipMiddle(body, BODY_LENGTH)];
  return fill(screenPrompt, { card: id, alert: fenced(lines.filter(Boolean).join("\n")) });
}
