import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, writtenLine, writtenText } from "../base/fields";
import { LIMITS } from "../base/limits";
import { AGENTS, operation, sessionOf } from "../base/operation";
import { clip } from "../base/text";
import { answerText } from "../inbox/answers";
import { card as anyCard, type Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import type { Settings } from "../settings/settings";
import type { Deliveries } from "./deliveries";
import type { Messages } from "./messages";
import { asOverseerReply } from "./prompt-text";
import type { Questions } from "./questions";
import { raisedBy } from "./session";
import type { Sessions } from "./sessions";

interface Needs {
  cards: Cards;
  settings: Settings;
  sessions: Sessions;
  questions: Questions;
  deliveries: Deliveries;
  messages: Messages;
  /** False while this agent may not put a report in the inbox. */
  mayReport(agentId: string): boolean;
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

/** A short first line is the title, and the body keeps whatever the title leaves out. */
function titleAndBody(text: string): { title: string; body: string } {
  const title = clip(text.split("\n", 1)[0] ?? "", LIMITS.title);
  return { title, body: title === text ? "" : text };
}

/** The tools that every agent has. */
export function sessionTools({ cards, settings, sessions, questions, deliveries, messages, mayReport }: Needs) {
  function collect(card: Card): z.infer<typeof askedQuestion> {
    const asked = { card: card.id, question: card.title };
    if (!card.answer) return { ...asked, status: card.status };
    if (settings.read().paused) return { ...asked, status: "open" };
    cards.markActedOn(card);
    const owed = deliveries.queued(card.sessionId ?? "").find((delivery) => delivery.cardId === card.id);
    if (owed) deliveries.markDelivered(owed);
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
      input: z.strictObject({
        question: writtenText.describe("The question, then whatever is needed to decide it."),
        options: z.array(writtenLine(LIMITS.option)).max(LIMITS.options).default([]),
        recommendation: writtenText.optional().describe("What you would do."),
      }),
      output: z.object({ card: z.string(), next: z.string() }),
      handle({ question, options, recommendation }, caller) {
        const session = sessions.get(sessionOf(caller));
        cards.requireRoomFor(session.id);
        // Typing is the only way into a terminal, and only the person's words are typed.
        const takesReply = session.origin !== "terminal";
        const card = questions.raise(session, {
          topic: "ask",
          ...titleAndBody(question),
          options,
          recommendation,
          takesReply,
        });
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

    "sessions.send": operation({
      tool: "send",
      description: "Tells the person something that needs no answer, such as a result.",
      callers: AGENTS,
      input: z.strictObject({
        text: writtenText,
        title: writtenLine(LIMITS.title).optional().describe("A headline for a report."),
      }),
      output: z.object({ card: z.string().optional() }),
      handle({ text, title }, caller) {
        const session = sessions.get(sessionOf(caller));
        // An agent has a chat with the person. Any other session can reach them only through the inbox.
        if (session.agent) messages.fromAgent(session.id, text);
        if (session.agent && !(title && mayReport(session.agent))) return {};
        cards.requireRoomFor(session.id);
        const report = title ? { title, body: text } : titleAndBody(text);
        return { card: cards.raise({ kind: "report", topic: "report", ...report, ...raisedBy(session) }).id };
      },
    }),
  };
}
