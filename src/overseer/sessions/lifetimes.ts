import { type Clock, DAY_MS, SECOND_MS } from "../base/clock";
import { stillRunning } from "../base/process-table";
import type { DueAt } from "../base/reconcile";
import type { Cards } from "../inbox/cards";
import type { Store } from "../store/store";
import type { Sessions } from "./sessions";

// Outside Linux each look starts a process, so a burst of changes shares one.
const LOOK_GAP_MS = SECOND_MS;
const KEPT_MS = 30 * DAY_MS;

/** Ends sessions that went without a word, and forgets old ones. */
export class Lifetimes {
  private lookedAt = 0;

  constructor(private readonly needs: { store: Store; clock: Clock; sessions: Sessions; cards: Cards }) {}

  async reconcile(): Promise<DueAt> {
    const { store, clock, sessions, cards } = this.needs;
    const now = clock.now();
    // An MCP client never says goodbye.
    for (const quiet of sessions.where("origin = 'client' AND state = 'idle' AND updated_at < ?", [now - DAY_MS])) {
      sessions.update(quiet.id, { state: "ended" });
    }
    store.run(
      "DELETE FROM sessions WHERE agent IS NULL AND pid IS NULL AND updated_at < ? AND state IN ('ended', 'failed')",
      [now - KEPT_MS],
    );
    const dueAt = await this.endThoseGone(now);
    const ofEndedTerminals = "session_id IN (SELECT id FROM sessions WHERE origin = 'terminal' AND state = 'ended')";
    for (const card of cards.where(`status = 'open' AND kind IN ('question', 'approval') AND ${ofEndedTerminals}`)) {
      cards.withdraw(card, "Its session ended.");
    }
    return dueAt;
  }

  private async endThoseGone(now: number): Promise<DueAt> {
    const { sessions } = this.needs;
    const watched = sessions
      .where("origin <> 'managed' AND pid IS NOT NULL")
      .map(({ id, pid, processStartedAt }) => ({ id, pid: pid ?? 0, startedAt: processStartedAt ?? "" }));
    if (watched.length === 0) return undefined;
    if (Math.abs(now - this.lookedAt) < LOOK_GAP_MS) return this.lookedAt + LOOK_GAP_MS;
    this.lookedAt = now;
    const running = new Set(await stillRunning(watched));
    for (const { id, pid } of watched.filter((each) => !running.has(each))) {
      // A task may have reported its end, or started again, while we looked.
      if (sessions.find(id)?.pid === pid)
        sessions.update(id, { state: "ended", knownBy: "process", detail: null, pid: null });
    }
    return undefined;
  }
}
