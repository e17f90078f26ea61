import { z } from "zod";
import { pageBySeq, pageOf, pageSize } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { Archive } from "../store/archive";
import { type LedgerRow, ledgerRow } from "./ledger";

interface Needs {
  ledgerArchive: Archive<LedgerRow>;
  /** Whether the row's card is still kept from the person. */
  mayBeWanted(row: LedgerRow): boolean;
}

export function ledgerOperations({ ledgerArchive, mayBeWanted }: Needs) {
  return {
    "ledger.list": operation({
      description: "Lists who did what and why, newest first.",
      callers: PERSON,
      input: z.strictObject({ after: z.int().optional(), limit: pageSize }),
      output: pageOf(ledgerRow.extend({ mayBeWanted: z.boolean() }), z.int()),
      handle({ after, limit }) {
        const rows = ledgerArchive.page({ before: after, limit });
        return pageBySeq(
          rows.map((row) => ({ ...row, mayBeWanted: mayBeWanted(row) })),
          limit,
        );
      },
    }),
  };
}
