import { z } from "zod";
import type { Domain } from "./domains";
import type { MissionNeeds } from "./missions/needs";

/** An audit that `passed` or `rejected` a part, or a reviewer's verdict on it. */
export const check = z.object({ kind: z.enum(["passed", "rejected", "review"]), at: z.number(), text: z.string() });
type Check = z.infer<typeof check>;

/** Those whose ledger rows are not archived yet. A part's evidence outlasts them. */
export function checksOf({ ledger, workers }: MissionNeeds, { sessions }: Domain): Check[] {
  const rows = ledger.about(sessions, ["audit.passed", "audit.rejected"]);
  const audits = rows.map(({ action, at, detail }): Check => {
    return { kind: action === "audit.passed" ? "passed" : "rejected", at, text: detail ?? "" };
  });
  const reviews = sessions.flatMap((session): Check[] => {
    const { purpose, state, endedAt, result } = workers.ofSession(session) ?? {};
    return purpose === "acceptance" && state === "done" && endedAt
      ? [{ kind: "review", at: endedAt, text: result ?? "" }]
      : [];
  });
  return [...audits, ...reviews].sort((one, other) => one.at - other.at);
}
