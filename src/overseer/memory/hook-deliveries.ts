import { newId } from "../base/ids";
import type { Preamble } from "../sessions/preamble";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import { isWakingAnswer } from "../terminals/answer-text";
import type { TerminalEvent } from "../terminals/events";
import type { Hearing } from "./hearing";
import terminalPrompt from "./prompts/terminal.md";
import type { Reminders } from "./reminders";

// Claude Code and Codex cut a hook's output at about 10,000 characters, and an item must arrive whole.
const HOOK_ROOM = 7500;
const TICKETS_KEPT = 50;

/** Gives a memory to a conversation through its CLI's hooks. */
export class HookDeliveries {
  private readonly tickets = new Map<string, Preamble>();

  constructor(private readonly needs: { sessions: Sessions; reminders: Reminders; hearing: Hearing }) {}

  /** Returns a ticket, when the hook that reported this has something to take in. */
  hear(session: Session, event: TerminalEvent): string | undefined {
    const { reminders, hearing } = this.needs;
    if (event.type === "prompted") {
      if (event.byPerson && !isWakingAnswer(event.text)) hearing.hearPrompt(session.id, event.text);
    } else if (event.type === "started" || event.type === "compacted") {
      reminders.noteLoss(session, event.type === "started" ? "new" : "compaction");
    } else return undefined;
    const { text, accept } = reminders.preambleFor(session, HOOK_ROOM);
    if (!text) return undefined;
    const ticket = newId("ticket");
    this.tickets.set(ticket, { text: `${text}\n\n${terminalPrompt.trim()}`, accept });
    for (const oldest of [...this.tickets.keys()].slice(0, -TICKETS_KEPT)) this.tickets.delete(oldest);
    return ticket;
  }

  collect(ticket: string, isAccepted: boolean): string {
    const preamble = this.tickets.get(ticket);
    if (!isAccepted) return preamble?.text ?? "";
    this.tickets.delete(ticket);
    preamble?.accept();
    return "";
  }

  /** Nothing shows that the caller's model got it, so its next message carries it too. */
  afterCompaction(sessionId: string | undefined): string {
    const { sessions, reminders } = this.needs;
    const session = sessions.find(sessionId);
    if (!session) return "";
    reminders.noteLoss(session, "compaction");
    return reminders.preambleFor(session).text;
  }
}
