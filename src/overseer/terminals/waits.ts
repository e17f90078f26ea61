import { z } from "zod";
import { newId } from "../base/ids";
import type { ProcessId } from "../base/process-table";
import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { jsonColumn } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";

export const waitTables = [
  `CREATE TABLE waits (
    id TEXT PRIMARY KEY, session_id TEXT NOT NULL, kind TEXT NOT NULL, thread TEXT NOT NULL, call TEXT NOT NULL,
    card_ids TEXT NOT NULL, listener TEXT, opened_at INTEGER NOT NULL)`,
];

const waitRow = z.object({
  id: z.string(),
  sessionId: z.string(),
  /** A question that ended a turn, or one of the CLI's two dialogs. */
  kind: z.enum(["turn", "approval", "questions"]),
  thread: z.string(),
  call: z.string(),
  cardIds: jsonColumn(z.array(z.string())),
  /** The hook process that will carry the answer in. */
  listener: jsonColumn(z.object({ pid: z.int(), startedAt: z.string() })).nullable(),
  openedAt: z.number(),
});
export type Wait = z.infer<typeof waitRow>;

/** What each terminal agent is waiting for, and the cards that stand for it. */
export class Waits {
  constructor(
    private readonly store: Store,
    private readonly cards: Cards,
  ) {}

  where(condition: string, params: SqlParams = []): Wait[] {
    return this.store.all(waitRow, `SELECT * FROM waits WHERE ${condition}`, params);
  }

  find(id: string): Wait | undefined {
    return this.where("id = ?", [id])[0];
  }

  of(sessionId: string): Wait[] {
    return this.where("session_id = ?", [sessionId]);
  }

  cardsOf(wait: Wait): Card[] {
    return wait.cardIds.flatMap((id) => this.cards.find(id) ?? []);
  }

  open(wait: Omit<Wait, "id" | "cardIds" | "listener">, cards: Card[], listener: ProcessId | undefined): string {
    const id = newId("wait");
    const cardIds = JSON.stringify(cards.map((card) => card.id));
    insertRow(this.store, "waits", {
      ...wait,
      id,
      cardIds,
      listener: listener && JSON.stringify({ pid: listener.pid, startedAt: listener.startedAt }),
    });
    return id;
  }

  loseListener(wait: Wait): void {
    updateRow(this.store, "waits", wait.id, { listener: null });
  }

  /** The agent waits no longer, so cards that are still open are withdrawn. */
  close(wait: Wait, why: string): void {
    this.store.transaction(() => {
      for (const card of this.cardsOf(wait)) {
        this.cards.withdraw(card, why);
        // The answer to a turn's question travels as a delivery, and needs no wait.
        if (wait.kind !== "turn") this.cards.markActedOn(card);
      }
      this.store.run("DELETE FROM waits WHERE id = ?", [wait.id]);
    });
  }
}
