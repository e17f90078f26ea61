// Apart from the card's schemas, which a window must not wait for.

import type { Card } from "./card";

/** The editor shows a failed task itself, and a report can wait. */
export function deservesNotification({ kind, topic }: Pick<Card, "kind" | "topic">): boolean {
  return kind !== "report" && topic !== "task-failed";
}

/** Whether an agent cannot go on until this card is answered. */
export function blocksAgent({ kind }: Pick<Card, "kind">): boolean {
  return kind === "question" || kind === "approval";
}
