import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { ONLY_THE_PERSON_GRANTS } from "../sessions/permission-requests";
import type { Question, Questions } from "../sessions/questions";
import { raisedBy, type Session } from "../sessions/session";
import { cliOf } from "./clis/catalog";
import type { TerminalEvent } from "./events";
import type { Wait } from "./waits";

export const ALLOW = 1;
const DENY = 2;
const APPROVAL_OPTIONS = { permission: ["Allow", "Deny"], plan: ["Approve", "Keep planning"] };

export function takesAnswer(session: Session, kind: Wait["kind"]): boolean {
  return cliOf(session)?.takesAnswersTo.includes(kind) ?? false;
}

/** The cards that stand for a wait. One that cannot be answered from the inbox says so, and offers no options. */
export class WaitCards {
  constructor(private readonly needs: { cards: Cards; questions: Questions }) {}

  question(session: Session, kind: "turn" | "questions", question: Question): Card {
    const { cards, questions } = this.needs;
    if (takesAnswer(session, kind)) return questions.raise(session, question);
    const { topic, title, options } = question;
    const body = question.body || options.map((option) => `- ${option}`).join("\n");
    return cards.raise({ kind: "question", topic, title, body, ...onlyInTerminal(session), ...raisedBy(session) });
  }

  approval(session: Session, { topic, title, body }: Extract<TerminalEvent, { type: "approval-shown" }>): Card {
    const answering = takesAnswer(session, "approval")
      ? { options: APPROVAL_OPTIONS[topic], wordsWith: DENY, reason: ONLY_THE_PERSON_GRANTS }
      : onlyInTerminal(session);
    return this.needs.cards.raise({ kind: "approval", topic, title, body, ...answering, ...raisedBy(session) });
  }
}

function onlyInTerminal(session: Session) {
  const reason = `Answer in its terminal: ${cliOf(session)?.label ?? session.name} has no safe way to take this answer from the inbox or from an overseer.`;
  return { answerable: false, reason };
}
