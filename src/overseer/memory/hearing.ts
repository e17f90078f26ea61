import { z } from "zod";
import type { Clock } from "../base/clock";
import { codeOf } from "../base/errors";
import { scrubSecrets } from "../base/secrets";
import { answersIn } from "../inbox/answers";
import type { Card } from "../inbox/card";
import type { Message } from "../sessions/messages";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Archive } from "../store/archive";
import type { Store } from "../store/store";
import type { MemoryAccess } from "./access";
import type { MemoryItems } from "./items";
import type { Owner } from "./owner";
import { isSaidIn, rulesStatedIn, wholeSentences } from "./quotes";
import type { PersonsWords } from "./words";

export const hearingTables = [
  "CREATE TABLE memory_heard (message INTEGER NOT NULL)",
  "INSERT INTO memory_heard VALUES (0)",
];

const PROMPTS_KEPT = 20;
const SESSIONS_KEPT = 100;
const PAGE = 200;
const numberRow = z.object({ number: z.int().nullable() });

/** Words that the person did say, in whole sentences. */
export interface Heard {
  cite: string;
  at: number;
  quote: string;
}

interface Needs {
  store: Store;
  clock: Clock;
  memoryItems: MemoryItems;
  sessions: Sessions;
  messageArchive: Archive<Message>;
  personsWords: PersonsWords;
  memoryAccess: MemoryAccess;
}

/** Takes down what the person says, so that it is delivered again and quotes can be checked against it. */
export class Hearing {
  /** What the person typed to terminal agents. It is never stored, and reaches no other agent. */
  private readonly prompts = new Map<string, { at: number; text: string }[]>();

  constructor(private readonly needs: Needs) {}

  /** Saves the person's messages since the last time. */
  reconcile(): undefined {
    const { store, sessions } = this.needs;
    const heard = store.get(numberRow, "SELECT message AS number FROM memory_heard")?.number ?? 0;
    const latest = store.get(numberRow, "SELECT max(seq) AS number FROM messages")?.number ?? 0;
    if (latest <= heard) return undefined;
    store.transaction(() => {
      for (const { seq, sessionId, sender, at, text } of this.messagesAfter(heard)) {
        if (sender === "person") this.save(sessions.find(sessionId), { at, text, origin: `message:${seq}` });
      }
      store.run("UPDATE memory_heard SET message = ?", [latest]);
    });
    return undefined;
  }

  hearAnswer(card: Card): void {
    const session = this.needs.sessions.find(card.sessionId);
    if (card.kind !== "question" || !session) return;
    for (const { id, question, text } of answersIn(card)) {
      if (session.origin === "managed") this.save(session, { at: card.updatedAt, text, origin: id, answers: question });
      // A quote of it goes to every agent of the project.
      else
        scrubSecrets(text).then(
          (clean) => this.hearPrompt(session.id, clean),
          () => {},
        );
    }
  }

  hearPrompt(sessionId: string, text: string): void {
    const kept = [...(this.prompts.get(sessionId) ?? []), { at: this.needs.clock.now(), text }].slice(-PROMPTS_KEPT);
    this.prompts.delete(sessionId);
    this.prompts.set(sessionId, kept);
    for (const oldest of [...this.prompts.keys()].slice(0, -SESSIONS_KEPT)) this.prompts.delete(oldest);
  }

  /** Undefined unless the person did say this to that session or its memory. */
  findQuote(owner: Owner, sessionId: string | undefined, quote: string): Heard | undefined {
    const prompt = this.prompts.get(sessionId ?? "")?.findLast(({ text }) => isSaidIn(text, quote));
    const said = prompt ?? this.needs.personsWords.findQuote(owner, quote);
    const cite = said && ("seq" in said ? `words:${said.seq}` : `prompt:${sessionId}`);
    return said && cite ? { cite, at: said.at, quote: wholeSentences(said.text, quote) } : undefined;
  }

  private save(session: Session | undefined, said: Parameters<PersonsWords["save"]>[1]): void {
    const { memoryAccess, memoryItems, personsWords } = this.needs;
    const access = session && memoryAccess.of(session);
    if (access?.part !== "lead") return;
    const cites = [`words:${personsWords.save(access.own, said)}`];
    try {
      for (const text of said.answers ? [] : rulesStatedIn(said.text))
        memoryItems.add(access.own, { kind: "rule", source: "person", text, cites }, { name: "person" });
    } catch (error) {
      // A full memory still keeps their words.
      if (codeOf(error) !== "refused") throw error;
    }
  }

  /** Oldest first. A home from before there was a memory has some in the archive. */
  private messagesAfter(seq: number): Message[] {
    const found: Message[] = [];
    for (;;) {
      const page = this.needs.messageArchive.page({ limit: PAGE, before: found.at(-1)?.seq });
      const newer = page.filter((message) => message.seq > seq);
      found.push(...newer);
      if (newer.length < PAGE) return found.reverse();
    }
  }
}
