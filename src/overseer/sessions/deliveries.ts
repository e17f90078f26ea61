import { z } from "zod";
import { type Clock, DAY_MS } from "../base/clock";
import { OverseerError } from "../base/errors";
import { newId } from "../base/ids";
import { LIMITS } from "../base/limits";
import { booleanColumn, countRow } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";

export const deliveryTables = [
  `CREATE TABLE deliveries (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, session_id TEXT NOT NULL, origin TEXT NOT NULL,
    text TEXT NOT NULL, card_id TEXT, status TEXT NOT NULL, created_at INTEGER NOT NULL, sent_at INTEGER, arrived_at INTEGER)`,
  "CREATE INDEX deliveries_by_status ON deliveries (status, session_id)",
  "CREATE INDEX deliveries_by_card ON deliveries (card_id)",
];

export const pausingColumns = ["ALTER TABLE deliveries ADD COLUMN is_set_aside INTEGER NOT NULL DEFAULT 0"];

const deliveryRow = z.object({
  id: z.string(),
  sessionId: z.string(),
  origin: z.enum(["person", "overseer", "keeper"]),
  text: z.string(),
  /** The card that it answers or hands off. */
  cardId: z.string().nullable(),
  /** A managed session's stays `sent` until its turn ends, so that a turn cut short can be given it again. */
  status: z.enum(["queued", "sent", "delivered", "dropped"]),
  createdAt: z.number(),
  /** One that is queued and has this was given to a turn that was cut short. */
  sentAt: z.number().nullable(),
  /** When there was first evidence that the session had it. */
  arrivedAt: z.number().nullable(),
  /** Its turn gave way to a message from the person, and carries on after that one. */
  isSetAside: booleanColumn,
});
export type Delivery = z.infer<typeof deliveryRow>;

export const IS_OWED = "status IN ('queued', 'sent')";

/** The one queue by which text reaches a session. */
export class Deliveries {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** The person's come first, then work that was set aside for them. */
  where(condition: string, params: SqlParams = []): Delivery[] {
    const order = "iif(is_set_aside, 1, iif(origin = 'person', 0, 2)), origin <> 'person', seq";
    const sql = `SELECT * FROM deliveries WHERE ${condition} ORDER BY ${order}`;
    return this.store.all(deliveryRow, sql, params);
  }

  queued(sessionId: string): Delivery[] {
    return this.where("status = 'queued' AND session_id = ?", [sessionId]);
  }

  sent(sessionId: string): Delivery[] {
    return this.where("status = 'sent' AND session_id = ?", [sessionId]);
  }

  /** The delivery that carries this card to its overseer. */
  handOffOf(cardId: string): Delivery | undefined {
    return this.where("card_id = ? AND origin = 'keeper'", [cardId])[0];
  }

  /** For what a caller sends. Each origin has its own room, and what Overseer itself owes is never refused. */
  requireRoom(sessionId: string, origin: Delivery["origin"]): void {
    const sql = "SELECT count(*) AS count FROM deliveries WHERE status = 'queued' AND session_id = ? AND origin = ?";
    if ((this.store.get(countRow, sql, [sessionId, origin])?.count ?? 0) >= LIMITS.waitingMessages)
      throw new OverseerError("refused", `It has yet to read ${LIMITS.waitingMessages} messages. Wait until it has.`);
  }

  /** A repeat of something that still waits is merged with it. */
  enqueue({ sessionId, origin, text, cardId }: Pick<Delivery, "sessionId" | "origin" | "text" | "cardId">): void {
    const isRepeat = (other: Delivery) => other.origin === origin && other.text === text && other.cardId === cardId;
    // Only the last one counts: "yes", "no", "yes" must not become "yes", "no".
    const last = this.queued(sessionId).findLast((other) => other.origin === origin);
    if (last && isRepeat(last)) return;
    const row = {
      id: newId("delivery"),
      sessionId,
      origin,
      text,
      cardId,
      status: "queued",
      createdAt: this.clock.now(),
    };
    insertRow(this.store, "deliveries", row);
  }

  markSent({ id }: Delivery): void {
    updateRow(this.store, "deliveries", id, { status: "sent", sentAt: this.clock.now() });
  }

  markArrived({ id }: Delivery): void {
    this.store.run("UPDATE deliveries SET arrived_at = ? WHERE id = ? AND arrived_at IS NULL", [this.clock.now(), id]);
  }

  markDelivered(delivery: Delivery): void {
    this.markArrived(delivery);
    updateRow(this.store, "deliveries", delivery.id, { status: "delivered" });
  }

  drop({ id }: Delivery): void {
    updateRow(this.store, "deliveries", id, { status: "dropped" });
  }

  /** Puts back what a turn that was cut short had been given. */
  requeue(sessionId: string, except?: Delivery): void {
    const sql = "UPDATE deliveries SET status = 'queued' WHERE status = 'sent' AND session_id = ? AND id <> ?";
    this.store.run(sql, [sessionId, except?.id ?? ""]);
  }

  /** For a conversation that has lost what it was given. */
  oweAgain(sessionId: string): void {
    const sql = "UPDATE deliveries SET status = 'queued' WHERE status = 'delivered' AND session_id = ?";
    this.store.run(sql, [sessionId]);
  }

  forgetAll(sessionId: string): void {
    this.store.run("DELETE FROM deliveries WHERE session_id = ?", [sessionId]);
  }

  /** Marks what the running turn has begun on. */
  setAside(sessionId: string): void {
    const begun = "status = 'sent' AND session_id = ? AND arrived_at IS NOT NULL";
    this.store.run(`UPDATE deliveries SET is_set_aside = 1 WHERE ${begun}`, [sessionId]);
  }

  forgetOld(): void {
    const isOver = `NOT ${IS_OWED} OR session_id NOT IN (SELECT id FROM sessions)`;
    this.store.run(`DELETE FROM deliveries WHERE (${isOver}) AND created_at < ?`, [this.clock.now() - DAY_MS]);
  }
}
