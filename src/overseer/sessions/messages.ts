import { z } from "zod";
import type { Clock } from "../base/clock";
import { booleanColumn } from "../store/columns";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";
import type { Deliveries } from "./deliveries";
import { isRoutine, withoutRoutineMark } from "./routine";
import type { Sessions } from "./sessions";

export const messageTables = [
  `CREATE TABLE messages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, at INTEGER NOT NULL,
    sender TEXT NOT NULL, text TEXT NOT NULL)`,
];

export const routineColumns = ["ALTER TABLE messages ADD COLUMN is_routine INTEGER NOT NULL DEFAULT 0"];

export const messageRow = z.object({
  seq: z.int(),
  sessionId: z.string(),
  at: z.number(),
  sender: z.enum(["person", "agent"]),
  text: z.string(),
  isRoutine: booleanColumn.default(false),
});
export type Message = z.infer<typeof messageRow>;

/** A message as callers see it. A quiet one is left out of "Just us". */
export const messageView = messageRow.omit({ isRoutine: true }).extend({ isQuiet: z.boolean() });

/** A routine reply is quiet only once the person has written again, so their latest message keeps its answer. */
export function withQuiet(messages: Message[], personsLatest: Message | undefined) {
  return messages.map((each) => ({ ...each, isQuiet: each.isRoutine && each.seq < (personsLatest?.seq ?? 0) }));
}

/** What the person and an agent said to each other. Unlike the transcript, it is kept for good. */
export class Messages {
  constructor(private readonly needs: { store: Store; clock: Clock; sessions: Sessions; deliveries: Deliveries }) {}

  fromPerson(sessionId: string, text: string): void {
    this.needs.deliveries.enqueue({ sessionId, origin: "person", text, cardId: null });
    this.add(sessionId, "person", text);
    this.needs.sessions.update(sessionId, { unread: false, promptedAt: this.needs.clock.now() });
  }

  fromAgent(sessionId: string, text: string): void {
    this.add(sessionId, "agent", withoutRoutineMark(text), isRoutine(text));
    this.needs.sessions.update(sessionId, { unread: true });
  }

  private add(sessionId: string, sender: Message["sender"], text: string, isRoutine = false): void {
    insertRow(this.needs.store, "messages", { sessionId, at: this.needs.clock.now(), sender, text, isRoutine });
  }
}
