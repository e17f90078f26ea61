import { z } from "zod";
import { digest } from "../base/ids";
import type { Caller, Proposal } from "../base/operation";
import { plainText } from "../base/text";
import { KEEPER } from "../ledger/ledger";
import { jsonColumn } from "../store/columns";
import type { Store } from "../store/store";
import type { Card } from "./card";
import type { Cards } from "./cards";

export const approvalTables = [
  "CREATE TABLE approvals (card_id TEXT PRIMARY KEY, operation TEXT NOT NULL, input TEXT NOT NULL, shown TEXT NOT NULL)",
];

const TOPIC = "change";
const APPROVE = 1;

const approvalRow = z.object({
  cardId: z.string(),
  operation: z.string(),
  input: jsonColumn(z.unknown()),
  /** A digest of what the card shows. */
  shown: z.string(),
});
export type Approval = z.infer<typeof approvalRow>;

export const digestOf = (proposal: Proposal) => digest(JSON.stringify(proposal));

/** Values are quoted, so that none can pass for another line. */
function bodyOf({ change }: Proposal): string {
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  return plainText(given.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join("\n"));
}

/** Calls of agents that wait for the person's yes, each behind a card. */
export class Approvals {
  constructor(private readonly needs: { store: Store; cards: Cards }) {}

  /** Asking again for the same thing gives the same card. */
  request(operation: string, input: unknown, proposal: Proposal, { name, sessionId }: Caller, project: string | null) {
    const { store, cards } = this.needs;
    const shown = digestOf(proposal);
    const key = digest(JSON.stringify([operation, shown, sessionId]));
    if (!cards.findOpen(TOPIC, key)) cards.requireRoomFor(sessionId);
    const card = cards.raise({
      kind: "approval",
      topic: TOPIC,
      key,
      title: proposal.title,
      body: bodyOf(proposal),
      options: ["Approve", "Decline"],
      reason: "Only you can make this change.",
      source: name,
      sessionId,
      project,
    });
    store.run("INSERT OR IGNORE INTO approvals VALUES (?, ?, ?, ?)", [
      card.id,
      operation,
      JSON.stringify(input),
      shown,
    ]);
    return card;
  }

  /** Those that the person has decided, and that nobody has acted on. */
  decided(): { approval: Approval; isGranted: boolean }[] {
    const { store, cards } = this.needs;
    const sql =
      "SELECT * FROM approvals WHERE card_id NOT IN (SELECT id FROM cards WHERE status = 'open') ORDER BY rowid";
    return store.all(approvalRow, sql).map((approval) => {
      const card = cards.find(approval.cardId);
      return { approval, isGranted: card?.answeredBy === "person" && card.answer?.choices[0] === APPROVE };
    });
  }

  /** Call it in the transaction that makes the change. Returns the card only the first time. */
  useUp({ cardId }: Approval): Card | undefined {
    const { store, cards } = this.needs;
    const card = store.run("DELETE FROM approvals WHERE card_id = ?", [cardId]) > 0 ? cards.find(cardId) : undefined;
    if (card) cards.markActedOn(card);
    return card;
  }

  tellOfFailure({ title, body, project }: Card, why: string): void {
    const about = { title: `Not done: ${title}`, body: `${why}\n\n${body}`, source: KEEPER, project };
    this.needs.cards.raise({ kind: "alert", topic: "change-failed", ...about });
  }
}
