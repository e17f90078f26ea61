import type { Changes } from "../api/changes";
import { Interrupts } from "../inbox/interrupts";
import { Judgments } from "../inbox/judgments";
import type { LedgerRow } from "../ledger/ledger";
import { CheckIns } from "../overseers/check-ins/check-ins";
import { CheckInRecords } from "../overseers/check-ins/records";
import { Purview } from "../overseers/purview";
import { Screening } from "../overseers/screening";
import { Wakes } from "../schedules/wakes";

type Needs = { changes: Changes } & Pick<ConstructorParameters<typeof CheckIns>[0], "startReviewRound"> &
  ConstructorParameters<typeof Purview>[0] &
  Omit<ConstructorParameters<typeof Screening>[0], "purview" | "judgments">;

/** Wires check-ins and screening. */
export function wireRounds(needs: Needs) {
  const purview = new Purview(needs);
  const judgments = new Judgments(needs);
  const wakes = new Wakes(needs.store, needs.clock, () => needs.changes.announce(["wakes"]));
  const checkInRecords = new CheckInRecords(needs.store);
  const checkIns = new CheckIns({ ...needs, purview, wakes, checkInRecords });
  return {
    purview,
    judgments,
    wakes,
    checkInRecords,
    checkIns,
    mayReport: (agentId: string) => checkIns.mayReport(needs.agents.get(agentId)),
    screening: new Screening({ ...needs, purview, judgments }),
    interrupts: new Interrupts({ ...needs, budgetFor: (card) => purview.budgetFor(card) }),
    mayBeWanted: (row: LedgerRow) => judgments.mayBeWanted(row),
  };
}
