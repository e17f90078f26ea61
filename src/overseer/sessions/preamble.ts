import type { Session } from "./session";

/** What opens a message. It is owed again unless the backend accepted it. */
export interface Preamble {
  text: string;
  accept(): void;
}

/** Why a conversation may no longer have what it was told: it is new, its process is, or it was compacted. */
export type ContextLoss = "new" | "restart" | "compaction";

export interface Preambles {
  /** Called once the turn's deliveries are marked as sent. It never rejects. */
  preambleFor(session: Session): Promise<Preamble>;
  noteLoss(session: Session, loss: ContextLoss): void;
}
