import { useEffect, useState } from "preact/hooks";
import type { Card } from "../../overseer/inbox/card";

/** The notice about the latest answer, for as long as that answer has not reached its agent. */
export function useWaitingAnswer(sessions: { id: string; waiting: string | null }[] | undefined) {
  const [answer, setAnswer] = useState<{ card: Card; why: string | null }>();
  // A standing agent's session is not listed, so its notice stays until it is closed.
  const session = sessions?.find(({ id }) => id === answer?.card.sessionId);
  const why = answer?.why && (session ? session.waiting : answer.why);
  const isWaiting = !!why;
  // A later message that waits for the same session must not bring the notice back.
  useEffect(
    () => (isWaiting ? () => setAnswer((latest) => (latest === answer ? undefined : latest)) : undefined),
    [answer, isWaiting],
  );
  return {
    notice: answer && why ? `Your answer to “${answer.card.title}” is waiting. ${why}` : undefined,
    follow: (card: Card, why: string | null) => setAnswer({ card, why }),
    close: () => setAnswer(undefined),
  };
}
