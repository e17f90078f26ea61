import { z } from "zod";
import type { Clock } from "../base/clock";
import { answerText } from "../inbox/answers";
import { type Card, card } from "../inbox/card";
import { booleanColumn, jsonColumn } from "../store/columns";
import { insertRow } from "../store/rows";
import type { Store } from "../store/store";
import type { Deliveries } from "./deliveries";
import { isRoutine, withoutRoutineMark } from "./routine";
import type { Session } from "./session";
import type { Sessions } from "./sessions";

export const messageTables = [
  `CREATE TABLE messages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, at INTEGER NOT NULL,
    sender TEXT NOT NULL, text TEXT NOT NULL)`,
];

export const routineColumns = ["ALTER TABLE messages ADD COLUMN is_routine INTEGER NOT NULL DEFAULT 0"];

export const conversationColumns = [
  "ALTER TABLE messages ADD COLUMN title TEXT",
  "ALTER TABLE messages ADD COLUMN files TEXT NOT NULL DEFAULT '[]'",
  "ALTER TABLE messages ADD COLUMN peer TEXT",
  "ALTER TABLE messages ADD COLUMN card_id TEXT",
];

/** Comes between a message's words and its files, in its delivery. */
export const ATTACHED = "\n\nThey attached:\n";

const files = z.array(z.string());

export const messageRow = z.object({
  seq: z.int(),
  sessionId: z.string(),
  at: z.number(),
  sender: z.enum(["person", "agent", "peer"]),
  text: z.string(),
  title: z.string().nullable().default(null),
  files: jsonColumn(files).default([]),
  /** The name of the other agent, in a message to or from one. */
  peer: z.string().nullable().default(null),
  /** The card of the question that it asks. */
  cardId: z.string().nullable().default(null),
  isRoutine: booleanColumn.default(false),
});
export type Message = z.infer<typeof messageRow>;

/** A message as callers see it. A quiet one is left out of "Just us". */
export const messageView = messageRow.omit({ isRoutine: true }).extend({
  files,
  isQuiet: z.boolean(),
  /** What has become of the question that it asks. */
  question: card
    .pick({ status: true, number: true, options: true, recommendation: true, reason: true, answeredBy: true })
    .extend({ answer: z.string().nullable() })
    .nullable(),
});

export function withQuestion<Each extends Message>(message: Each, asked: Card | undefined) {
  return { ...message, question: asked ? { ...asked, answer: asked.answer && answerText(asked, asked.answer) } : null };
}

/** A routine reply is quiet only once the person has written again, so their latest message keeps its answer. */
export function withQuiet(messages: Message[], personsLatest: Message | undefined) {
  return messages.map((each) => ({ ...each, isQuiet: each.isRoutine && each.seq < (personsLatest?.seq ?? 0) }));
}

/** What the person and an agent said to each other. Unlike the transcript, it is kept for good. */
export class Messages {
  constructor(private readonly needs: { store: Store; clock: Clock; sessions: Sessions; deliveries: Deliveries }) {}

  fromPerson(sessionId: string, text: string, files: string[] = []): void {
    const attached = files.length > 0 ? ATTACHED + files.join("\n") : "";
    this.needs.deliveries.enqueue({ sessionId, origin: "person", text: text + attached, cardId: null });
    this.add({ sessionId, sender: "person", text, files });
    this.needs.sessions.update(sessionId, { unread: false, promptedAt: this.needs.clock.now() });
  }

  fromAgent(sessionId: string, text: string, more: Partial<Pick<Message, "title" | "files">> = {}): void {
    this.add({ sessionId, sender: "agent", text: withoutRoutineMark(text), isRoutine: isRoutine(text), ...more });
    this.needs.sessions.update(sessionId, { unread: true });
  }

  /** The inbox announces a question, so it leaves nothing unread here. */
  asked(sessionId: string, { id, title, body }: Card): void {
    this.add({ sessionId, sender: "agent", text: body || title, cardId: id });
  }

  /** Shows in both conversations, and leaves neither unread. */
  betweenAgents(from: Session, to: Session, text: string): void {
    this.add({ sessionId: from.id, sender: "agent", text, peer: to.name });
    this.add({ sessionId: to.id, sender: "peer", text, peer: from.name });
  }

  private add({ files, ...message }: Pick<Message, "sessionId" | "sender" | "text"> & Partial<Message>): void {
    const { store, clock } = this.needs;
    insertRow(store, "messages", { ...message, at: clock.now(), files: files && JSON.stringify(files) });
  }
}
