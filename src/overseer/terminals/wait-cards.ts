import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { ONLY_THE_PERSON_GRANTS } from "../sessions/permission-requests";
import type { Question, Questions } from "../sessions/questions";
import { raisedBy, type Session } from "../sessions/session";
import { updateRow } from "../store/rows";
import type { Store } from "../store/store";
import { cliOf } from "./clis/catalog";
import type { TerminalEvent } from "./events";
import type { Wait } from "./waits";

export const ALLOW = 1;
const DENY = 2;
const APPROVAL_OPTIONS = { permission: ["Allow", "Deny"], plan: ["Approve", "Keep planning"] };

type Approval = Extract<TerminalEvent, { type: "approval-shown" }>;

export function takesAnswer(session: Session, kind: Wait["kind"]): boolean {
  const cli = cliOf(session);
  // Outside the editor's terminals, nothing says whether the person is there.
  if (cli?.isHeldByHook && session.terminal === null) return false;
  return cli?.takesAnswersTo.includes(kind) ?? false;
}

/** The cards that stand for a wait. One that cannot be answered from the inbox says so, and offers no options. */
export class WaitCards {
  constructor(private readonly needs: { cards: Cards; questions: Questions }) {}

  question(
    session: Session,
    kind: "turn" | "questions",
    { optionsOnly, ...question }: Question & { optionsOnly?: boolean | undefined },
    why?: Approval["onlyInTerminal"],
  ): Card {
    const { cards, questions } = this.needs;
    const { topic, title, options } = question;
    if (!why && takesAnswer(session, kind)) {
      if (!optionsOnly) return questions.raise(session, question);
      // As an approval it takes one of its options and no words, and from the person alone.
      const answering = { options, reason: ONLY_THE_PERSON_GRANTS };
      return cards.raise({ kind: "approval", topic, title, body: question.body, ...answering, ...raisedBy(session) });
    }
    const body = question.body || options.map((option) => `- ${option}`).join("\n");
    return cards.raise({ kind: "question", topic, title, body, ...onlyInTerminal(session, why), ...raisedBy(session) });
  }

  approval(session: Session, { topic, title, body, input: evidence, onlyInTerminal: why }: Approval): Card {
    const answering =
      !why && takesAnswer(session, "approval")
        ? { options: APPROVAL_OPTIONS[topic], wordsWith: DENY, reason: ONLY_THE_PERSON_GRANTS }
        : onlyInTerminal(session, why);
    return this.needs.cards.raise({
      kind: "approval",
      topic,
      title,
      body,
      evidence,
      ...answering,
      ...raisedBy(session),
    });
  }
}

/** Its hook has gone and nothing can be typed, so the card stops offering to take an answer. */
export function leaveToTerminal(store: Store, card: Card): void {
  if (card.status !== "open" || !card.answerable) return;
  const reason = card.recommendation ? card.reason : "Answer in its terminal: it is back at its own prompt.";
  updateRow(store, "cards", card.id, { answerable: false, options: "[]", reason });
}

function onlyInTerminal(session: Session, why: Approval["onlyInTerminal"]) {
  if (why === "undelivered") return { answerable: false, reason: "The answer did not arrive. Answer in its terminal." };
  const reason = `Answer in its terminal: ${cliOf(session)?.label ?? session.name} has no safe way to take this answer from the inbox or from an overseer.`;
  return { answerable: false, reason };
}
