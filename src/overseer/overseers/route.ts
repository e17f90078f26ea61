import type { Card } from "../inbox/card";
import type { Session, SessionState } from "../sessions/session";
import { reservedSubjectIn } from "./reserved-subjects";

export const REPLIES_IN_A_ROW = 10;
const LEAD_IN_LENGTH = 600;
const ASKS_TO_GO_ON = /\b(?:proceed|go ahead|carry on|continue|start|begin|do (?:it|that|this)|ok(?:ay)?|good|plan)\b/i;

export const OVERSEER_IS_OFF = "The overseer is off.";

/** The states in which an overseer takes no turn. */
export const AWAY: Partial<Record<SessionState, string>> = {
  "needs-sign-in": "The overseer is not signed in.",
  limited: "The overseer is paused by a usage limit.",
  stalled: "The overseer has stalled.",
  "needs-permission": "The overseer is waiting for you itself.",
  failed: "The overseer is not running.",
};

type Asked = Pick<Card, "title" | "body" | "options"> & Partial<Pick<Card, "recommendation">>;

export interface RouteFacts {
  /** Null for a finished turn, which its overseer may read whatever it speaks of. */
  question: Asked | null;
  handOff: boolean;
  mark: Session["mark"];
  isLeftOut: boolean;
  /** Why the overseer cannot take a turn now. */
  whyAway: string | undefined;
  isWatcher: boolean;
  askedByOverseer: boolean;
  takesReply: boolean;
  /** How often an overseer has answered this session since the person last spoke to it. */
  repliesInARow: number;
}

/** Why a card is the person's, or undefined when the overseer may have it. */
export function whyForPerson(facts: RouteFacts): string | undefined {
  const { question } = facts;
  if (facts.askedByOverseer) return "The overseer asks this itself.";
  if (facts.mark) return `You marked its session "${facts.mark}".`;
  if (facts.isLeftOut) return "Its project is left out.";
  if (!facts.handOff) return "Hand-off is switched off.";
  if (facts.whyAway) return facts.whyAway;
  if (!facts.isWatcher) return "Its session has gone to another overseer.";
  const subject = question && reservedSubjectIn(wordsAtStake(question));
  if (subject) return `It is about ${subject}, which only you decide.`;
  if (!facts.takesReply) return "An overseer's reply could not reach this session.";
  if (facts.repliesInARow >= REPLIES_IN_A_ROW)
    return `The overseer has answered it ${REPLIES_IN_A_ROW} times in a row.`;
  return undefined;
}

/** A question is about what leads up to it and all that follows. "Shall I go ahead?" is about everything said. */
function wordsAtStake({ title, body, options, recommendation }: Asked): string {
  const from = ASKS_TO_GO_ON.test(title) ? 0 : Math.max(0, body.indexOf(title) - LEAD_IN_LENGTH);
  return [title, ...options, recommendation, body.slice(from)].join("\n");
}
