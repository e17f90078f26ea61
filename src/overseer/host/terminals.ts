import type { Card } from "../inbox/card";
import { FINISHED_TURN, type Questions } from "../sessions/questions";
import { agentBehind, type Session } from "../sessions/session";
import { Listening } from "../terminals/listening";
import { Placing } from "../terminals/placing";
import { Tracking } from "../terminals/tracking";
import { Typing } from "../terminals/typing";
import { Waits } from "../terminals/waits";
import type { Records } from "./records";
import { wireScreens } from "./screens";

/** Wires the watching of terminal agents, and what can be said of an answer on its way to one. */
export function wireTerminals(records: Records, questions: Questions) {
  const { store, settings, cards, sessions } = records;
  const terminals = { ...records, questions, waits: new Waits(store, cards, questions, records.deliveries) };
  const tracking = new Tracking(terminals);
  const watching = wireScreens({ ...terminals, tracking });
  const typing = new Typing({ ...terminals, ...watching });

  function whyItWaits(session: Session | undefined): string | undefined {
    if (settings.read().paused) return "Everything is paused.";
    if (session?.origin === "client") return "It gets it when it next calls answers.";
    return session?.origin === "terminal" && session.terminal !== null ? typing.whyNot(session) : undefined;
  }

  const whyDeliveryWaits = (session: Session) =>
    records.deliveries.queued(session.id).length > 0 ? whyItWaits(session) : undefined;

  return {
    ...watching,
    tracking,
    typing,
    placing: new Placing(records),
    listening: new Listening({ ...terminals, tracking }),
    waits: terminals.waits,
    // A dialog's answer goes through its hook at once, and only a pause holds it.
    whyAnswerWaits: (card: Card) =>
      whyItWaits(["ask", "turn", FINISHED_TURN].includes(card.topic) ? sessions.find(card.sessionId) : undefined),
    whyDeliveryWaits,
    originOf(sessionId: string) {
      const session = sessions.find(sessionId);
      return session && { ...session, agent: agentBehind(session), waiting: whyDeliveryWaits(session) ?? null };
    },
  };
}
