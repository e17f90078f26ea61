import { newId } from "../base/ids";
import type { Preamble } from "../sessions/preamble";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { isWakingAnswer } from "../terminals/answer-text";
import type { TerminalEvent } from "../terminals/events";
import type { MemoryAccess } from "./access";
import type { Hearing } from "./hearing";
import terminalPrompt from "./prompts/terminal.md";
import type { Reminders } from "./reminders";
import { soundsLasting } from "./words";

// Claude Code and Codex cut a hook's output at about 10,000 characters, and an item must arrive whole.
const HOOK_ROOM = 7500;

interface Conversation {
  /** Which of its process's conversations was last prompted. */
  thread?: string | undefined;
  compactions?: number;
  /** What its latest hook may collect. */
  offered?: (Preamble & { ticket: string; isMidTurn: boolean }) | undefined;
  /** Given with a prompt, which can yet be taken back. */
  unconfirmed?: Preamble | undefined;
}

interface Needs {
  sessions: Sessions;
  reminders: Reminders;
  hearing: Hearing;
  memoryAccess: MemoryAccess;
}

/** Gives a memory to a conversation through its CLI's hooks. */
export class HookDeliveries {
  private readonly conversations = new Map<string, Conversation>();

  constructor(private readonly needs: Needs) {}

  /** Returns a ticket, when the hook that reported this has something to take in. */
  hear(session: Session, event: TerminalEvent): string | undefined {
    const { reminders, hearing, memoryAccess } = this.needs;
    if (session.mark === "ignore") return undefined;
    const conversation = this.conversations.get(session.id) ?? {};
    this.conversations.set(session.id, conversation);
    if (event.type === "turn-ended" || event.type === "tool-finished") conversation.unconfirmed?.accept();
    if (event.type === "turn-ended" && event.compactions !== undefined) {
      if (event.compactions !== (conversation.compactions ?? 0)) reminders.noteLoss(session, "compaction");
      conversation.compactions = event.compactions;
    }
    if (event.type === "started") reminders.noteLoss(session, "new");
    if (event.type === "compacted") {
      reminders.noteLoss(session, "compaction");
      return this.offer(session, conversation, { isMidTurn: true });
    }
    if (event.type !== "prompted") return undefined;
    // A prompt that was taken back must not count as given when this one's turn ends.
    conversation.unconfirmed = undefined;
    if (event.thread !== conversation.thread) reminders.noteLoss(session, "new");
    conversation.thread = event.thread;
    const isPersons = event.byPerson && !isWakingAnswer(event.text) && !!memoryAccess.of(session);
    if (isPersons) hearing.hearPrompt(session.id, event.text);
    return this.offer(session, conversation, { mayBeRule: isPersons && soundsLasting(event.text) });
  }

  collect(ticket: string): string {
    const conversation = [...this.conversations.values()].find(({ offered }) => offered?.ticket === ticket);
    const offered = conversation?.offered;
    if (!offered) return "";
    conversation.offered = undefined;
    conversation.unconfirmed = offered;
    if (offered.isMidTurn) offered.accept();
    return offered.text;
  }

  /** Nothing shows that the caller's model got it, so its next message carries it too. */
  afterCompaction(sessionId: string | undefined): string {
    const { sessions, reminders } = this.needs;
    const session = sessions.find(sessionId);
    if (!session) return "";
    reminders.noteLoss(session, "compaction");
    return reminders.preambleFor(session, { isMidTurn: true }).text;
  }

  forgetEnded(): void {
    for (const id of this.conversations.keys())
      if ((this.needs.sessions.find(id)?.state ?? "ended") === "ended") this.conversations.delete(id);
  }

  private offer(session: Session, conversation: Conversation, { isMidTurn = false, mayBeRule = false }) {
    const memory = this.needs.reminders.preambleFor(session, { room: HOOK_ROOM });
    if (!memory.text && !mayBeRule) return undefined;
    const text = `${memory.text}\n\n${terminalPrompt}`.trim();
    conversation.offered = { ...memory, text, isMidTurn, ticket: newId("ticket") };
    return conversation.offered.ticket;
  }
}
