import type { PermissionRequest } from "../backends/backend";
import { captured } from "../base/fields";
import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";
import type { Cards } from "../inbox/cards";
import { evidenceOfTool } from "../inbox/tool-evidence";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import { raisedBy } from "./session";
import type { Sessions } from "./sessions";

export const ONLY_THE_PERSON_GRANTS = "Only you can give a permission.";

const TOPIC = "managed-permission";

/** A managed session's permission requests, as approval cards. */
export class PermissionRequests {
  private readonly waiting = new Map<string, { sessionId: string; settle(option: number | undefined): void }>();

  constructor(private readonly needs: { store: Store; cards: Cards; sessions: Sessions; settings: Settings }) {}

  async ask(sessionId: string, request: PermissionRequest, isCurrent: () => boolean): Promise<number | undefined> {
    const { store, cards, sessions } = this.needs;
    const input = request.input === undefined ? "" : JSON.stringify(request.input, null, 2);
    const body = await captured(`${request.title}\n\n${input}`.trim());
    const title = await captured(`Allow ${request.title}?`);
    const options = await Promise.all(
      request.options.map(async (each) => oneLine(await captured(each), LIMITS.option)),
    );
    const evidence = await evidenceOfTool(request.input, request);
    if (!isCurrent()) return undefined;
    const card = store.transaction(() => {
      cards.requireRoomForDialog(sessionId);
      sessions.update(sessionId, { state: "needs-permission" });
      const from = raisedBy(sessions.get(sessionId));
      return cards.raise({
        kind: "approval",
        topic: TOPIC,
        title,
        body,
        evidence,
        options,
        reason: ONLY_THE_PERSON_GRANTS,
        ...from,
      });
    });
    return new Promise((settle) => this.waiting.set(card.id, { sessionId, settle }));
  }

  /** The turn or the process that asked is gone, so an answer could no longer mean what the card showed. */
  withdraw(sessionId: string): void {
    for (const card of this.openFor(sessionId)) this.needs.cards.withdraw(card, "The turn that asked has ended.");
  }

  async reconcile(): Promise<undefined> {
    const { store, cards, sessions, settings } = this.needs;
    for (const card of cards.awaitingAction(TOPIC)) if (!this.waiting.has(card.id)) cards.markActedOn(card);
    if (settings.read().paused) return;
    for (const [cardId, { sessionId, settle }] of this.waiting) {
      const card = cards.find(cardId);
      if (card?.status === "open") continue;
      const isLast = this.openFor(sessionId).length === 0;
      if (isLast && sessions.get(sessionId).state === "needs-permission")
        sessions.update(sessionId, { state: "working" });
      // A yes must be on disk before the agent acts on it.
      await store.durable();
      this.waiting.delete(cardId);
      const choice = card?.answer?.choices[0];
      settle(choice === undefined ? undefined : choice - 1);
    }
  }

  private openFor(sessionId: string) {
    return this.needs.cards.where("status = 'open' AND topic = ? AND session_id = ?", [TOPIC, sessionId]);
  }
}
