import type { Clock } from "../base/clock";
import type { Cards } from "../inbox/cards";
import { KEEPER, type Ledger } from "../ledger/ledger";
import type { Archive } from "../store/archive";
import type { Store } from "../store/store";
import type { Transcripts } from "../store/transcripts";
import type { Deliveries, Delivery } from "./deliveries";
import type { Failures } from "./failures";
import type { Message, Messages } from "./messages";
import type { PermissionRequests } from "./permission-requests";
import { conversationText, deliveryText, type PromptParts } from "./prompt-text";
import carryOn from "./prompts/carry-on.md";
import type { Questions } from "./questions";
import { type Said, saidInAnswer } from "./said";
import { isInTurn, isWorker, type Session } from "./session";
import type { Sessions } from "./sessions";
import type { TranscriptEntry } from "./transcript";

const DELIVERIES_PER_TURN = 10;
const RECALLED_MESSAGES = 20;

interface Needs {
  store: Store;
  clock: Clock;
  cards: Cards;
  ledger: Ledger;
  sessions: Sessions;
  deliveries: Deliveries;
  messages: Messages;
  messageArchive: Archive<Message>;
  transcripts: Transcripts;
  failures: Failures;
  questions: Questions;
  permissionRequests: PermissionRequests;
  onTranscript(): void;
  /** For a standing agent: each delivery once, and all that it says. */
  onSaid(agentId: string, said: Said): void;
  /** Keeps a copy where the session can read it. */
  copyEntry?(sessionId: string, entry: TranscriptEntry): void;
}

/** What a managed session's turn changes in the store, from its first prompt to its end or its interruption. */
export class Turns {
  constructor(private readonly needs: Needs) {}

  /** Takes what is queued and returns the parts of the prompt, or undefined when nothing waits. */
  begin(sessionId: string, unsentBriefing: string | undefined): PromptParts | undefined {
    const { store, cards, sessions, deliveries } = this.needs;
    const queued = deliveries.queued(sessionId);
    // The person gets a turn to themselves, so that its reply is an answer to them alone.
    const batch = queued.filter((each) => shareATurn(each, queued[0])).slice(0, DELIVERIES_PER_TURN);
    if (batch.length === 0) return undefined;
    const session = sessions.get(sessionId);
    store.transaction(() => {
      for (const delivery of batch) deliveries.markSent(delivery);
      for (const { origin, text, cardId } of batch.filter(({ sentAt }) => sentAt === null)) {
        const card = origin === "keeper" ? undefined : cards.find(cardId ?? "");
        const speaker = origin === "person" ? origin : "other";
        for (const said of card?.answer ? saidInAnswer(card) : [{ speaker, text } satisfies Said])
          if (session.agent) this.needs.onSaid(session.agent, said);
      }
      sessions.update(sessionId, { state: "working" });
    });
    return {
      opening: session.openingOwed
        ? [unsentBriefing, this.recall(session, queued)].filter((part) => part !== undefined)
        : [],
      interrupted: queued.some((delivery) => delivery.sentAt !== null),
      deliveries: [
        ...(batch[0]?.isSetAside ? [carryOn.trim()] : []),
        ...batch.map((delivery) => deliveryText(delivery, cards.find(delivery.cardId ?? ""))),
      ],
    };
  }

  noteArrival(sessionId: string): void {
    const { store, sessions, deliveries } = this.needs;
    store.transaction(() => {
      for (const delivery of deliveries.sent(sessionId)) deliveries.markArrived(delivery);
      sessions.update(sessionId, { openingOwed: false });
    });
  }

  finish(sessionId: string, reply: string): void {
    const { store, clock, sessions, deliveries, messages, failures, permissionRequests } = this.needs;
    store.transaction(() => {
      if (reply && this.isForPerson(sessionId)) messages.fromAgent(sessionId, reply);
      if (sessions.get(sessionId).cancelAsked) {
        this.cutShort(sessionId);
      } else {
        if (!this.isForPerson(sessionId)) this.needs.questions.turnFinished(sessions.get(sessionId), reply);
        for (const delivery of deliveries.sent(sessionId)) deliveries.markDelivered(delivery);
        permissionRequests.withdraw(sessionId);
        failures.clear(sessionId, "It is working again.");
        sessions.update(sessionId, { openingOwed: false, eventAt: clock.now(), switchedOnAt: 0 });
      }
      sessions.update(sessionId, { state: "idle" });
    });
  }

  /** The turn was stopped at a cap, and what it was given is owed again. */
  interrupt(sessionId: string, reply: string, why: string): void {
    const { store, sessions, messages, ledger } = this.needs;
    store.transaction(() => {
      if (reply && this.isForPerson(sessionId)) messages.fromAgent(sessionId, reply);
      this.cutShort(sessionId);
      this.write(sessionId, "notice", `The turn was stopped, and its messages are kept. ${why}`);
      sessions.update(sessionId, { state: "idle" });
      const summary = `Stopped ${sessions.get(sessionId).name}'s turn`;
      ledger.record({ actor: KEEPER, action: "turn.cancelled", summary, reason: why, sessionId });
    });
  }

  /** An answer to a question is not one: the agent carries on meanwhile, and reads it next. */
  hasNewMessage(sessionId: string): boolean {
    const { sessions, deliveries } = this.needs;
    const unread = deliveries.queued(sessionId).filter(({ cardId, sentAt }) => cardId === null && sentAt === null);
    if (!isWorker(sessions.get(sessionId))) return unread.some(isPersons);
    return unread.length > 0 && deliveries.sent(sessionId).every(({ arrivedAt }) => arrivedAt !== null);
  }

  /** The turn gave way to the person's message, and what it was given is owed again after that. */
  giveWay(sessionId: string, reply: string): void {
    const { sessions, deliveries, messages } = this.needs;
    if (isWorker(sessions.get(sessionId))) {
      // It has one job, which the message only adds to.
      this.finish(sessionId, reply);
      return;
    }
    if (reply && this.isForPerson(sessionId)) messages.fromAgent(sessionId, reply);
    deliveries.setAside(sessionId);
    this.cutShort(sessionId);
    this.write(sessionId, "notice", "The work is set aside for your message, and carries on afterwards.");
    sessions.update(sessionId, { state: "idle" });
  }

  isForPerson(sessionId: string): boolean {
    return this.needs.deliveries.sent(sessionId).some(isPersons);
  }

  /** Returns whether there is a turn to stop. The keeper tells the backend. */
  askToCancel(sessionId: string): boolean {
    const { sessions, permissionRequests } = this.needs;
    if (!isInTurn(sessions.get(sessionId))) return false;
    sessions.update(sessionId, { cancelAsked: true });
    permissionRequests.withdraw(sessionId);
    return true;
  }

  /** The turn did not get through. Whatever it was given is owed again, unless the person stopped it. */
  cutShort(sessionId: string): void {
    const { store, sessions, deliveries, permissionRequests } = this.needs;
    store.transaction(() => {
      if (sessions.get(sessionId).cancelAsked) {
        for (const delivery of deliveries.sent(sessionId)) deliveries.drop(delivery);
        sessions.update(sessionId, { cancelAsked: false });
        this.write(sessionId, "notice", "You stopped the turn.");
      }
      deliveries.requeue(sessionId);
      permissionRequests.withdraw(sessionId);
    });
  }

  write(sessionId: string, kind: TranscriptEntry["kind"], text: string): void {
    const { transcripts, clock, onTranscript } = this.needs;
    const entry: TranscriptEntry = { at: clock.now(), kind, text };
    transcripts.append(sessionId, entry);
    this.needs.copyEntry?.(sessionId, entry);
    const agent = kind === "reply" && this.needs.sessions.find(sessionId)?.agent;
    if (agent) this.needs.onSaid(agent, { speaker: "lead", text });
    onTranscript();
  }

  /** The conversation so far, without the messages that are still to be delivered. */
  private recall(session: Session, queued: Delivery[]): string | undefined {
    const recent = this.needs.messageArchive.page({ limit: RECALLED_MESSAGES, equal: { session_id: session.id } });
    const isOwed = (message: Message) =>
      message.sender === "person" &&
      queued.some(({ text, createdAt }) => text.startsWith(message.text) && createdAt <= message.at);
    return conversationText(recent.filter((message) => !isOwed(message)).reverse());
  }
}

function shareATurn(one: Delivery, other: Delivery | undefined): boolean {
  return isPersons(one) === isPersons(other) && one.isSetAside === other?.isSetAside;
}

function isPersons(delivery: Delivery | undefined): boolean {
  return delivery?.origin === "person";
}
