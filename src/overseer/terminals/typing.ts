import { type Clock, SECOND_MS } from "../base/clock";
import { placeIn } from "../base/foreground";
import { type DueAt, earliest, endOfWait } from "../base/reconcile";
import type { Cards } from "../inbox/cards";
import { type Deliveries, type Delivery, IS_OWED } from "../sessions/deliveries";
import type { Questions } from "../sessions/questions";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Windows } from "../windows/windows";
import { typedAnswer } from "./answer-text";
import { cliOf } from "./clis/catalog";
import { type Guesses, takesTyping } from "./screen/guesses";
import type { Pasting } from "./screen/pasting";
import { isGuessed } from "./screen/screens";
import type { Waits } from "./waits";

export const EVIDENCE_LIMIT_MS = 30 * SECOND_MS;
const TO_A_TERMINAL = "session_id IN (SELECT id FROM sessions WHERE origin = 'terminal')";

interface Needs {
  clock: Clock;
  cards: Cards;
  settings: Settings;
  windows: Windows;
  sessions: Sessions;
  questions: Questions;
  deliveries: Deliveries;
  waits: Waits;
  guesses: Guesses;
  pasting: Pasting;
}

const isWorking = ({ state }: Session) => state === "working" || state === "stalled";
const isTypedInto = (session: Session) => (isGuessed(session) ? takesTyping(session) : !!cliOf(session)?.keys);

/** The person's answers, which the terminal's own window types in. */
export class Typing {
  /** For each typed answer, the keys that are still to put the draft right. */
  private readonly untidy = new Map<string, { terminal: number; keys: string }>();

  constructor(private readonly needs: Needs) {}

  /** Why nothing may be typed into this session now. */
  whyNot(session: Session): string | undefined {
    const { settings, windows, waits, pasting } = this.needs;
    if (settings.read().paused) return "Everything is paused.";
    if (!windows.ownerOf(session.terminal)) return "The window that has its terminal is not open.";
    // Enter would answer a dialog, and a working agent may open one at any moment.
    const hasDialog = waits.of(session.id).some((wait) => wait.kind !== "turn");
    if (hasDialog || isWorking(session) || session.state === "ended") return "It gets it when its turn ends.";
    if (windows.isLookedAt(session.terminal))
      return `It is ${isTypedInto(session) ? "typed" : "sent"} when you look away from its terminal.`;
    return isTypedInto(session) ? pasting.whyNot(session) : undefined;
  }

  /** The sessions of this window that are owed an answer, each with whether keys would reach the agent. */
  async candidates(window: string): Promise<{ sessionId: string; hasKeyboard: boolean }[]> {
    const { windows, sessions } = this.needs;
    const owed = sessions
      .where(`origin = 'terminal' AND id IN (SELECT session_id FROM deliveries WHERE ${IS_OWED} AND origin = 'person')`)
      .filter((session) => isTypedInto(session) && windows.ownerOf(session.terminal) === window);
    return Promise.all(
      owed.map(async ({ id, terminal, pid }) => ({
        sessionId: id,
        hasKeyboard: terminal !== null && pid !== null && (await placeIn(terminal, pid)) === "foreground",
      })),
    );
  }

  /** One answer at a time, since the first starts a turn. */
  claim(sessionId: string, hasKeyboard: boolean): { terminal: number; keys: string } | undefined {
    const { sessions, questions, deliveries, pasting } = this.needs;
    const session = sessions.get(sessionId);
    const { terminal } = session;
    const [sent] = deliveries.sent(sessionId);
    if (terminal === null || !isTypedInto(session)) return undefined;
    if (sent) {
      const keys = hasKeyboard && isGuessed(session) && pasting.enter(session, sent);
      return keys ? { terminal, keys } : undefined;
    }
    const delivery = deliveries.queued(sessionId).find((each) => each.origin === "person");
    if (!delivery || this.whyNot(session)) return undefined;
    if (!hasKeyboard) {
      questions.giveBack(delivery, "the agent is suspended or gone, and the shell would have got it.");
      return undefined;
    }
    deliveries.markSent(delivery);
    const keys = isGuessed(session) ? undefined : cliOf(session)?.keys;
    if (keys) this.untidy.set(delivery.id, { terminal, keys: keys.afterSubmit });
    return { terminal, keys: keys ? keys.toSubmit(typedAnswer(delivery)) : pasting.paste(delivery) };
  }

  /** The keys that follow each answer of this window once it is known to have been submitted. */
  claimTidying(window: string): { terminal: number; keys: string }[] {
    const { windows, deliveries } = this.needs;
    return [...this.untidy].flatMap(([id, { terminal, keys }]) => {
      const status = deliveries.where("id = ?", [id])[0]?.status;
      if (status === "sent" || windows.ownerOf(terminal) !== window) return [];
      this.untidy.delete(id);
      return status === "delivered" ? { terminal, keys } : [];
    });
  }

  /** Nothing counts as delivered without evidence, whichever way it was sent. */
  reconcile(): DueAt {
    const { clock, cards, sessions, questions, deliveries, waits, guesses } = this.needs;
    const stillStands = ({ sessionId, cardId }: Delivery) =>
      cards.find(cardId ?? "")?.topic === "ask" ||
      guesses.of(sessionId)?.cardId === cardId ||
      waits.of(sessionId).some((wait) => wait.cardIds.includes(cardId ?? ""));
    const deadlines = deliveries.where(`${IS_OWED} AND ${TO_A_TERMINAL}`).map((delivery) => {
      const dueAt = delivery.sentAt === null ? undefined : endOfWait(delivery.sentAt, EVIDENCE_LIMIT_MS, clock.now());
      const session = sessions.get(delivery.sessionId);
      if (session.state === "ended") questions.abandon(delivery, "Its session ended first.");
      else if (this.hasNoWayIn(delivery, session))
        questions.giveBack(delivery, "nothing can take it in. Answer in its terminal.");
      else if (dueAt === undefined || dueAt > clock.now()) return dueAt;
      else if (stillStands(delivery))
        questions.giveBack(delivery, "it was sent, but the agent never confirmed it. Look at its terminal.");
      else questions.abandon(delivery, "It moved on without confirming it.");
      return undefined;
    });
    return earliest(deadlines);
  }

  /** It cannot be typed, no hook waits for it, and the turn in which the agent might have collected it is over. */
  private hasNoWayIn({ status, origin, cardId }: Delivery, session: Session): boolean {
    if (status !== "queued" || isWorking(session)) return false;
    // On a guess, nothing is typed but the person's own words.
    if (isGuessed(session)) return origin !== "person" || !isTypedInto(session);
    if (isTypedInto(session)) return false;
    return !this.needs.waits.of(session.id).some((wait) => wait.kind !== "turn" || wait.cardIds.includes(cardId ?? ""));
  }
}
