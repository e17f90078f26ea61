import { z } from "zod";
import { answerText } from "../inbox/answers";
import type { Card } from "../inbox/card";
import type { Message } from "../sessions/messages";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Archive } from "../store/archive";
import type { Store } from "../store/store";
import type { MemoryAccess } from "./access";
import { isQuotedIn } from "./item";
import type { Owner } from "./owner";
import type { PersonsWords } from "./words";

export const hearingTables = [
  "CREATE TABLE memory_heard (message INTEGER NOT NULL)",
  "INSERT INTO memory_heard VALUES (0)",
];

const PROMPTS_KEPT = 20;
const SESSIONS_KEPT = 100;
const PAGE = 200;
const numberRow = z.object({ number: z.int().nullable() });

interface Needs {
  store: Store;
  sessions: Sessions;
  messageArchive: Archive<Message>;
  personsWords: PersonsWords;
  memoryAccess: MemoryAccess;
}

/** Takes down what the person says, so that it is delivered again and quotes can be checked against it. */
export class Hearing {
  /** What the person typed to terminal agents. It is never stored, and reaches no other agent. */
  private readonly prompts = new Map<string, string[]>();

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
    if (card.kind !== "question" || !card.answer) return;
    // Joined into one text, the agent's questions could be quoted as the person's words.
    for (const [index, answer] of card.answer.parts?.entries() ?? []) {
      const part = card.parts[index];
      const id = `${card.id}:${index + 1}`;
      if (part && (answer.words || answer.choices.length > 0))
        this.hearAnswer({ ...card, ...part, id, title: part.question, answer });
    }
    if (card.answer.parts) return;
    const session = this.needs.sessions.find(card.sessionId);
    const text = answerText(card, card.answer);
    if (session?.origin === "managed")
      this.save(session, { at: card.updatedAt, text, origin: card.id, answers: card.title });
    else if (session) this.hearPrompt(session.id, text);
  }

  hearPrompt(sessionId: string, text: string): void {
    const kept = [...(this.prompts.get(sessionId) ?? []), text].slice(-PROMPTS_KEPT);
    this.prompts.delete(sessionId);
    this.prompts.set(sessionId, kept);
    for (const oldest of [...this.prompts.keys()].slice(0, -SESSIONS_KEPT)) this.prompts.delete(oldest);
  }

  /** What to cite, if the person did say this to that session or its memory. */
  findQuote(owner: Owner, sessionId: string | undefined, quote: string): string | undefined {
    if (this.prompts.get(sessionId ?? "")?.some((text) => isQuotedIn(text, quote))) return `prompt:${sessionId}`;
    const words = this.needs.personsWords.findQuote(owner, quote);
    return words && `words:${words.seq}`;
  }

  private save(session: Session | undefined, said: Parameters<PersonsWords["save"]>[1]): void {
    const access = session && this.needs.memoryAccess.of(session);
    if (access?.part === "lead") this.needs.personsWords.save(access.own, said);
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
