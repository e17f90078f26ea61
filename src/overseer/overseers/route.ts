import type { Card } from "../inbox/card";
import type { SessionState } from "../sessions/session";
import { reservedSubjectIn } from "./reserved-subjects";

export const REPLIES_IN_A_ROW = 10;
const LEAD_IN_LENGTH = 600;
const ASKS_TO_GO_ON = /\b(?:proceed|go ahead|carry on|continue|start|begin|do (?:it|that|this)|ok(?:ay)?|good|plan)\b/i;

export interface RouteFacts {
  question: Pick<Card, "title" | "body" | "options"> & Partial<Pick<Card, "recommendation">>;
  paused: boolean;
  /** The state of the watcher's session, or `off`. */
  watcher: SessionState | "off";
  /** Why the watcher may take no turn, such as a spent budget. */
  whyNoTurn?: string | undefined;
  askedByOverseer: boolean;
  takesReply: boolean;
  /** How often an overseer has answered this session since the person last spoke to it. */
  repliesInARow: number;
}

/** Why a question is the person's, or undefined when its watcher may have it. */
export function whyForPerson(facts: RouteFacts): string | undefined {
  const { question, watcher } = facts;
  if (facts.askedByOverseer) return "The overseer asks this itself.";
  if (watcher === "off") return "The overseer is off.";
  if (facts.paused) return "Everything is paused.";
  if (facts.whyNoTurn) return `The overseer cannot answer. ${facts.whyNoTurn}`;
  if (watcher === "needs-sign-in") return "The overseer is not signed in.";
  if (watcher === "limited") return "The overseer is paused by a usage limit.";
  if (watcher === "stalled") return "The overseer has stalled.";
  if (watcher === "needs-permission") return "The overseer is waiting for you itself.";
  if (watcher !== "starting" && watcher !== "idle" && watcher !== "working") return "The overseer is not running.";
  const subject = reservedSubjectIn(wordsAtStake(question));
  if (subject) return `It is about ${subject}, which only you decide.`;
  if (!facts.takesReply) return "An overseer's reply could not reach this session.";
  if (facts.repliesInARow >= REPLIES_IN_A_ROW)
    return `The overseer has answered it ${REPLIES_IN_A_ROW} times in a row.`;
  return undefined;
}

/** A question is about what leads up to it and all that follows. "Shall I go ahead?" is about everything said. */
function wordsAtStake({ title, body, options, recommendation }: RouteFacts["question"]): string {
  const from = ASKS_TO_GO_ON.test(title) ? 0 : Math.max(0, body.indexOf(title) - LEAD_IN_LENGTH);
  return [title, ...options, recommendation, body.slice(from)].join("\n");
}
