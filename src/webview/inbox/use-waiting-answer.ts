import { useEffect, useState } from "preact/hooks";
import type { Card } from "../../overseer/inbox/card";
import { call } from "../link/bridge";
import { useResource } from "../link/use-resource";

/** The notice about the latest answer, for as long as that answer has not reached its agent. */
export function useWaitingAnswer() {
  const [card, setCard] = useState<Card>();
  const { value } = useResource(
    async () => card && (await call("inbox.get", { cards: [card.id] })).items[0],
    ["sessions", "deliveries", "settings", "windows"],
    card,
  );
  const why = card && value?.id === card.id ? value.origin?.waiting : undefined;
  const isWaiting = !!why;
  // A later message that waits for the same session must not bring the notice back.
  useEffect(
    () => (isWaiting ? () => setCard((latest) => (latest === card ? undefined : latest)) : undefined),
    [card, isWaiting],
  );
  return {
    notice: card && why ? `Your answer to “${card.title}” is waiting. ${why}` : undefined,
    follow: (answered: Card, why: string | null) => setCard(why ? answered : undefined),
    close: () => setCard(undefined),
  };
}
