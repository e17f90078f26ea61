import { z } from "zod";
import type { Clock } from "../base/clock";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";
import type { Deliveries } from "./deliveries";
import type { Sessions } from "./sessions";

export const messageTables = [
  `CREATE TABLE messages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, at INTEGER NOT NULL,
    sender TEXT NOT NULL, text TEXT NOT NULL)`,
];

export const messageRow = z.object({
  seq: z.int(),
  sessionId: z.string(),
  at: z.number(),
  sender: z.enum(["person", "agent"]),
  text: z.string(),
});
export type Message = z.infer<typeof messageRow>;

/** What the person and an agent said to each other. Unlike the transcript, it is kept for good. */
export class Messages {
  constructor(private readonly needs: { store: Store; clock: Clock; sessions: Sessions; deliveries: Deliveries }) {}

  fromPerson(sessionId: string, text: string): void {
    this.needs.deliveries.enqueue({ sessionId, origin: "person", text, cardId: null });
    this.add(sessionId, "person", text);
    this.needs.sessions.update(sessionId, { unread: false, promptedAt: this.needs.clock.now() });
  }

  fromAgent(sessionId: string, text: string): void {
    this.add(sessionId, "agent", text);
    this.needs.sessions.update(sessionId, { unread: true });
  }

  private add(sessionId: string, sender: Message["sender"], text: string): void {
    insertRow(this.needs.store, "messages", { sessionId, at: this.needs.clock.now(), sender, text });
  }
}
