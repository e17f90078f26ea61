import { z } from "zod";
import { id, pageOf, pageSize, searchWords } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { Archive } from "../store/archive";
import { type LedgerRow, ledgerRow } from "./ledger";
import { hasWords, isOfKind, ledgerKind, searchLedger } from "./search";

interface Needs {
  ledgerArchive: Archive<LedgerRow>;
  /** Whether the row's card is still kept from the person. */
  mayBeWanted(row: LedgerRow): boolean;
  nameOfSession(sessionId: string): string | null;
  /** Tells the rows of an agent, its workers and the sessions that it watches. */
  concerns(agent: string): (row: LedgerRow) => boolean;
}

export function ledgerOperations({ ledgerArchive, mayBeWanted, nameOfSession, concerns }: Needs) {
  const nameIn = ({ sessionId }: LedgerRow) => (sessionId === null ? null : nameOfSession(sessionId));
  return {
    "ledger.list": operation({
      description:
        "Lists who did what and why, newest first, archived rows included. With a filter, a page may be short and still have a `next`.",
      callers: PERSON,
      input: z.strictObject({
        after: z.int().optional(),
        limit: pageSize,
        search: searchWords,
        kind: ledgerKind.optional(),
        agent: id.optional(),
        session: id.optional(),
      }),
      output: pageOf(
        ledgerRow.extend({ mayBeWanted: z.boolean(), sessionName: z.string().nullable() }),
        z.int(),
      ).extend({
        /** The `seq` of the ledger's last row, whether or not it matches. */
        newest: z.int(),
      }),
      handle({ search, kind, agent, session, ...page }) {
        const isOfAgent = agent === undefined ? () => true : concerns(agent);
        const matches = (row: LedgerRow) =>
          (!kind || isOfKind(row, kind)) &&
          (!session || row.sessionId === session) &&
          isOfAgent(row) &&
          (search.length === 0 || hasWords(row, search, nameIn(row)));
        const { rows, next } = searchLedger(ledgerArchive, page, matches);
        const items = rows.map((row) => ({ ...row, mayBeWanted: mayBeWanted(row), sessionName: nameIn(row) }));
        return { items, next, newest: ledgerArchive.page({ limit: 1 })[0]?.seq ?? 0 };
      },
    }),
  };
}
