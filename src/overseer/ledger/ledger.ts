import { z } from "zod";
import type { Clock } from "../base/clock";
import type { Store } from "../store/store";

export const ledgerTables = [
  `CREATE TABLE ledger (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL,
    summary TEXT NOT NULL, detail TEXT, reason TEXT, card_id TEXT, session_id TEXT)`,
];

export const ledgerRow = z.object({
  seq: z.int(),
  at: z.number(),
  /** `person`, `keeper`, or the name of an agent or session. */
  actor: z.string(),
  /** A dotted name such as `card.answered`. */
  action: z.string(),
  summary: z.string(),
  /** The words involved, such as an answer. */
  detail: z.string().nullable(),
  reason: z.string().nullable(),
  cardId: z.string().nullable(),
  sessionId: z.string().nullable(),
});
export type LedgerRow = z.infer<typeof ledgerRow>;

type Deed = Pick<LedgerRow, "actor" | "action" | "summary"> & Partial<Omit<LedgerRow, "seq" | "at">>;

/** The ledger's name for the product acting by its own rules. */
export const KEEPER = "keeper";

/** The append-only record of who did what and why. */
export class Ledger {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** Of the rows that are not archived yet, oldest first. */
  about(sessionIds: string[], actions: string[]): LedgerRow[] {
    const among = "IN (SELECT value FROM json_each(?))";
    const sql = `SELECT * FROM ledger WHERE action ${among} AND session_id ${among} ORDER BY seq`;
    return this.store.all(ledgerRow, sql, [JSON.stringify(actions), JSON.stringify(sessionIds)]);
  }

  countSince(since: number, action: string, sessionId: string): number {
    const sql = "SELECT count(*) AS count FROM ledger WHERE at > ? AND at <= ? AND action = ? AND session_id = ?";
    return this.store.get(z.object({ count: z.int() }), sql, [since, this.clock.now(), action, sessionId])?.count ?? 0;
  }

  record({ actor, action, summary, detail = null, reason = null, cardId = null, sessionId = null }: Deed): void {
    this.store.run(
      `INSERT INTO ledger (at, actor, action, summary, detail, reason, card_id, session_id)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      [this.clock.now(), actor, action, summary, detail, reason, cardId, sessionId],
    );
  }
}
