import type { Card } from "../inbox/card";
import type { Cards } from "../inbox/cards";
import { raisedBy, type Session, type SessionState } from "../sessions/session";

export const FAILURE_TOPIC = "terminal-failed";
export const FAILURE_TITLES = {
  failed: "stopped with an error",
  limited: "reached its usage limit",
  "needs-sign-in": "needs you to sign in",
};
export type FailureState = keyof typeof FAILURE_TITLES;

export const isFailure = (state: SessionState): state is FailureState => state in FAILURE_TITLES;

/** A terminal agent has one such alert at a time. */
export function raiseFailure(
  cards: Cards,
  session: Session,
  state: FailureState,
  { body, reason = null }: Pick<Card, "body"> & Partial<Pick<Card, "reason">>,
): Card {
  const title = `${session.name} ${FAILURE_TITLES[state]}`;
  return cards.raise({
    kind: "alert",
    topic: FAILURE_TOPIC,
    key: session.id,
    title,
    body,
    reason,
    ...raisedBy(session),
  });
}
