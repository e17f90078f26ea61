import { Accounts, type OverseerOver } from "../agents/accounts";
import type { Agents } from "../agents/agents";
import type { TurnUsage } from "../backends/backend";
import type { Crews } from "../crews/crews";
import { whyOverBudget } from "../crews/missions/budget";
import { agentBehind, type MayStartTurn, type Session } from "../sessions/session";
import { SpendPauses } from "../spend/pauses";
import { Spending } from "../spend/spending";
import { Usage } from "../spend/usage";
import type { Records } from "./records";

/** Wires who pays for what, and whether a session may spend more. */
export function wireSpending(records: Records, agents: Agents, crews: Crews) {
  const { settings } = records;
  const overseerOver: OverseerOver = (agentId) => crews.ledBy(agentId)?.overseer ?? null;
  const accounts = new Accounts({ ...records, agents, overseerOver });
  const payerOf = (session: Session) => accounts.payerOf(session);
  const usage = new Usage({ ...records, payerOf, onBudgetOf: (id) => agents.onBudgetOf(id) });
  const spending = new Spending({ ...records, usage, payerOf, accountOf: (id) => accounts.find(id) });
  const spendPauses = new SpendPauses({ ...records, usage, spending, accounts: () => accounts.all() });
  const whyNotSpend = (session: Session, soFar?: TurnUsage) =>
    spending.whyNot(session, soFar) ?? whyOverBudget(usage, crews.ledBy(agentBehind(session)), soFar);
  const mayStartTurn: MayStartTurn = (session) => {
    const whyNot = settings.read().paused ? "Everything is paused." : whyNotSpend(session);
    return whyNot ? { whyNot } : {};
  };
  return { accounts, usage, spending, spendPauses, whyNotSpend, mayStartTurn };
}
