import type { SessionListener } from "../backends/acp-session";
import { capturedLine, capturedText } from "../base/fields";
import { LIMITS } from "../base/limits";
import { clip, oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import { raisedBy } from "./session";
import type { Sessions } from "./sessions";

export const ONLY_THE_PERSON_GRANTS = "Only you can give a permission.";

const TOPIC = "managed-permission";

type Request = Parameters<SessionListener["onPermission"]>[0];

/** A managed session's permission requests, as approval cards. */
export class PermissionRequests {
  private readonly waiting = new Map<string, { sessionId: string; settle(option: number | undefined): void }>();

  constructor(private readonly needs: { store: Store; cards: Cards; sessions: Sessions; settings: Settings }) {}

  async ask(sessionId: string, request: Request, isCurrent: () => boolean): Promise<number | undefined> {
    const { store, cards, sessions } = this.needs;
    const input = request.input === undefined ? "" : JSON.stringify(request.input, null, 2);
    const body = await capturedText.parseAsync(clip(`${request.title}\n\n${input}`.trim(), LIMITS.capturedText));
    const title = await capturedLine(LIMITS.title).parseAsync(clip(`Allow ${request.title}?`, LIMITS.capturedText));
    if (!isCurrent()) return undefined;
    const options = request.options.map((option) => oneLine(option, LIMITS.option));
    const card = store.transaction(() => {
      cards.requireRoomFor(sessionId);
      sessions.update(sessionId, { state: "needs-permission" });
      const from = raisedBy(sessions.get(sessionId));
      return cards.raise({
        kind: "approval",
        topic: TOPIC,
        title,
        body,
        options,
        reason: ONLY_THE_PERSON_GRANTS,
        ...from,
      });
    });
    return new Promise((settle) => this.waiting.set(card.id, { sessionId, settle }));
  }

  /** The turn or the process that asked is gone, so an answer could no longer mean what the card showed. */
  withdraw(sessionId: string): void {
    const { cards } = this.needs;
    for (const card of cards.where("status = 'open' AND topic = ? AND session_id = ?", [TOPIC, sessionId])) {
      cards.withdraw(card, "The turn that asked has ended.");
    }
  }

  async reconcile(): Promise<undefined> {
    const { store, cards, sessions, settings } = this.needs;
    for (const card of cards.awaitingAction(TOPIC)) if (!this.waiting.has(card.id)) cards.markActedOn(card);
    if (settings.read().paused) return;
    for (const [cardId, { sessionId, settle }] of this.waiting) {
      const card = cards.find(cardId);
      if (card?.status === "open") continue;
      // A yes must be on disk before the agent acts on it.
      await store.durable();
      this.waiting.delete(cardId);
      const isLast = ![...this.waiting.values()].some((other) => other.sessionId === sessionId);
      if (isLast && sessions.get(sessionId).state === "needs-permission")
        sessions.update(sessionId, { state: "working" });
      const choice = card?.answer?.choices[0];
      settle(choice === undefined ? undefined : choice - 1);
    }
  }
}
