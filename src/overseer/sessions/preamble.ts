import type { Session } from "./session";

/** What opens a message. It is owed again unless the backend accepted it. */
export interface Preamble {
  text: string;
  accept(): void;
}

/** Why a conversation may no longer have what it was told: it is new, its process is, or it was compacted. */
export type ContextLoss = "new" | "restart" | "compaction";

export interface Preambles {
  /** Called once the turn's deliveries are marked as sent. In mid-turn, the conversation may have lost those too. */
  preambleFor(session: Session, moment?: { isMidTurn: boolean }): Promise<Preamble>;
  noteLoss(session: Session, loss: ContextLoss): void;
}

/** Several sources as one, in this order. */
export function joinPreambles(...sources: Preambles[]): Preambles {
  return {
    async preambleFor(session, moment) {
      const parts = await Promise.all(sources.map((source) => source.preambleFor(session, moment)));
      return {
        text: parts.flatMap(({ text }) => text || []).join("\n\n"),
        accept() {
          for (const part of parts) part.accept();
        },
      };
    },
    noteLoss(session, loss) {
      for (const source of sources) source.noteLoss(session, loss);
    },
  };
}
