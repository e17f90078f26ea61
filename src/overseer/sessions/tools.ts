import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id } from "../base/fields";
import { AGENTS, operation, sessionOf } from "../base/operation";
import { answerText } from "../inbox/answers";
import { card as anyCard, type Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Settings } from "../settings/settings";
import { askInput, cardFor } from "./asking";
import type { Deliveries } from "./deliveries";
import type { Messages } from "./messages";
import { asOverseerReply } from "./prompt-text";
import type { Questions } from "./questions";
import { type Said, saidInAnswer } from "./said";
import type { Sessions } from "./sessions";

interface Needs {
  cards: Cards;
  settings: Settings;
  sessions: Sessions;
  questions: Questions;
  deliveries: Deliveries;
  messages: Messages;
  onSaid(agentId: string, said: Said): void;
}

const RECENT_OR_OUTSTANDING = `session_id = ?1 AND topic = 'ask' AND (
  status = 'open' OR (status = 'answered' AND acted_on = 0)
  OR id IN (SELECT card_id FROM deliveries WHERE status = 'queued' AND session_id = ?1)
  OR seq IN (SELECT seq FROM cards WHERE session_id = ?1 AND topic = 'ask' ORDER BY seq DESC LIMIT 20)
) ORDER BY seq DESC`;

const askedQuestion = z.object({
  card: z.string(),
  question: z.string(),
  status: anyCard.shape.status,
  answeredBy: z.enum(["person", "overseer"]).optional(),
  answer: z.string().optional(),
});

/** The tools by which any agent asks the person. */
export function sessionTools({ cards, settings, sessions, questions, deliveries, messages, onSaid }: Needs) {
  function collect(card: Card): z.infer<typeof askedQuestion> {
    const asked = { card: card.id, question: card.title };
    if (!card.answer) return { ...asked, status: card.status };
    if (settings.read().paused) return { ...asked, status: "open" };
    const isNew = cards.markActedOn(card);
    const owed = deliveries.queued(card.sessionId ?? "").find((delivery) => delivery.cardId === card.id);
    if (owed) deliveries.markDelivered(owed);
    const agent = (isNew || owed?.sentAt === null) && sessions.find(card.sessionId)?.agent;
    if (agent) for (const said of saidInAnswer(card)) onSaid(agent, said);
    const text = answerText(card, card.answer);
    return card.answeredBy === "person"
      ? { ...asked, status: "answered", answeredBy: "person", answer: text }
      : { ...asked, status: "answered", answeredBy: "overseer", answer: asOverseerReply(text) };
  }

  return {
    "sessions.ask": operation({
      tool: "ask",
      description: "Asks the person a question and returns at once, so carry on with whatever does not depend on it.",
      callers: AGENTS,
      input: askInput,
      output: z.object({ card: z.string(), next: z.string() }),
      handle(input, caller) {
        const session = sessions.get(sessionOf(caller));
        cards.requireRoomFor(session.id);
        // Typing is the only way into a terminal, and only the person's words are typed.
        const takesReply = session.origin !== "terminal";
        const numbers = cards.where("status = 'open' AND session_id = ?", [session.id]).map((each) => each.number ?? 0);
        const number = Math.max(0, ...numbers) + 1;
        const card = questions.raise(session, { topic: "ask", ...cardFor(input), number, takesReply });
        if (session.agent) messages.asked(session.id, card);
        const next =
          session.origin === "client"
            ? "Call `answers` later to collect the answer."
            : "The answer will come as a message.";
        return { card: card.id, next };
      },
    }),

    "sessions.answers": operation({
      tool: "answers",
      description: "Collects the answers to the questions that you asked with `ask`.",
      callers: AGENTS,
      input: z.strictObject({ card: id.optional().describe("One question's card, also from before a restart.") }),
      output: z.object({ questions: z.array(askedQuestion) }),
      handle(input, caller) {
        const session = sessions.get(sessionOf(caller));
        if (!input.card) {
          return { questions: cards.where(RECENT_OR_OUTSTANDING, [session.id]).map(collect) };
        }
        const card = cards.get(input.card);
        const asker = sessions.find(card.sessionId);
        // A reload gives an editor's agent a new MCP session, under the same name and in the same project.
        const isSameClient =
          session.origin === "client" &&
          asker?.origin === "client" &&
          asker.name === session.name &&
          asker.project === session.project;
        if (card.topic !== "ask" || !(asker?.id === session.id || isSameClient)) {
          throw new OverseerError("forbidden", `card: ${card.id} is not a question of yours.`);
        }
        return { questions: [collect(card)] };
      },
    }),
  };
}
