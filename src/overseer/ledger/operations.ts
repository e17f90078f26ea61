import { z } from "zod";
import { pageBySeq, pageOf, pageSize } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { Archive } from "../store/archive";
import { type LedgerRow, ledgerRow } from "./ledger";

export function ledgerOperations({ ledgerArchive }: { ledgerArchive: Archive<LedgerRow> }) {
  return {
    "ledger.list": operation({
      description: "Lists who did what and why, newest first.",
      callers: PERSON,
      input: z.strictObject({ after: z.int().optional(), limit: pageSize }),
      output: pageOf(ledgerRow, z.int()),
      handle: ({ after, limit }) => pageBySeq(ledgerArchive.page({ before: after, limit }), limit),
    }),
  };
}
