import { z } from "zod";
import { nothing } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import { KEEPER, type LedgerRow, ledgerRow } from "../ledger/ledger";
import type { Archive } from "../store/archive";
import type { Absences } from "./absences";
import { readingDeeds } from "./away-deeds";

const NAMED = 5;

const deeds = z.object({ count: z.int(), latest: z.array(ledgerRow.extend({ mayBeWanted: z.boolean() })) });
/** With any `unpricedTurns`, `dollars` is only the known part. */
const spent = z.object({ dollars: z.number(), tokens: z.number(), turns: z.int(), unpricedTurns: z.int() });

interface Needs {
  absences: Absences;
  ledgerArchive: Archive<LedgerRow>;
  mayBeWanted(row: LedgerRow): boolean;
  usage: { amountsBetween(from: number, to: number): z.infer<typeof spent> };
}

const isAnswer = ({ action, actor }: LedgerRow) => action === "card.answered" && actor !== "person" && actor !== KEEPER;
const isSilencing = ({ action }: LedgerRow) => action === "card.silenced" || action === "card.merged";
// A pass of the static checks alone is not "verified".
const isVerifying = ({ action, detail }: LedgerRow) => action === "audit.passed" && !!detail?.startsWith("Verified");
const isRejection = ({ action }: LedgerRow) => action === "audit.rejected";
const DEEDS = [isAnswer, isSilencing, isVerifying, isRejection];

export function awayOperations({ absences, ledgerArchive, mayBeWanted, usage }: Needs) {
  const deedsDuring = readingDeeds(ledgerArchive, (row) => DEEDS.some((fits) => fits(row)));

  return {
    "inbox.away": operation({
      description:
        "Sums up what was answered, silenced, verified, rejected and spent during the person's latest absence from the inbox. It is null when nothing was, or once they have read it.",
      callers: PERSON,
      input: nothing,
      output: z.object({
        summary: z
          .object({
            from: z.number(),
            to: z.number(),
            answered: deeds,
            silenced: deeds,
            verified: deeds,
            rejected: deeds,
            spent,
          })
          .nullable(),
      }),
      handle() {
        const absence = absences.latest();
        if (!absence) return { summary: null };
        const { start, rows } = deedsDuring(absence);
        const those = (fits: (row: LedgerRow) => boolean) => {
          const found = rows.filter(fits);
          const latest = found.slice(0, NAMED).map((row) => ({ ...row, mayBeWanted: mayBeWanted(row) }));
          return { count: found.length, latest };
        };
        const done = {
          answered: those(isAnswer),
          silenced: those(isSilencing),
          verified: those(isVerifying),
          rejected: those(isRejection),
        };
        const spent = usage.amountsBetween(start, absence.to);
        const isNews = spent.turns > 0 || Object.values(done).some(({ count }) => count > 0);
        return { summary: isNews ? { from: start, to: absence.to, ...done, spent } : null };
      },
    }),

    "inbox.visit": operation({
      description:
        "Notes that the person is at the inbox, which ends an absence. `hasRead` also puts its summary away.",
      callers: PERSON,
      input: z.strictObject({ hasRead: z.boolean().default(false) }),
      output: nothing,
      handle({ hasRead }) {
        absences.noteVisit(hasRead);
        return {};
      },
    }),
  };
}
