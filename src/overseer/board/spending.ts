import { z } from "zod";
import type { Accounts } from "../agents/accounts";
import type { Agent, Agents } from "../agents/agents";
import type { Clock } from "../base/clock";
import { id } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import { localDays } from "../spend/caps";
import { addUp, type DaySum, dayAmounts, MOST_DAYS, UsageHistory } from "../spend/history";

type Needs = { clock: Clock; agents: Agents; accounts: Accounts } & ConstructorParameters<typeof UsageHistory>[0];

/** One entry for each of `days`. */
const series = z.array(dayAmounts);

const budget = z.object({
  id: z.string(),
  name: z.string(),
  switchedOn: z.boolean(),
  /** The standing peers that spend from it too. */
  peers: z.array(z.string()),
  /** For each day, as they are set now. */
  caps: z.object({ dollars: z.number(), tokens: z.number(), turns: z.number() }),
  used: series,
  /** What an overseer shares with its crews, if it has a ceiling. */
  ceiling: z.object({ dollars: z.number(), used: series }).nullable(),
});

export function spendingOperations(needs: Needs) {
  const { clock, agents, accounts } = needs;
  const history = new UsageHistory(needs);
  return {
    "spend.history": operation({
      description:
        "Gives each day's cost, tokens and turns against each budget and ceiling. Unknown cost is counted apart.",
      callers: PERSON,
      input: z.strictObject({
        agent: id.optional().describe("Only the budget that this agent spends from."),
        days: z.int().min(1).max(MOST_DAYS).default(7),
      }),
      output: z.object({
        /** Each day's local midnight. The last is today's. */
        days: z.array(z.number()),
        /** It includes agents that were deleted since. */
        total: series,
        budgets: z.array(budget),
      }),
      async prepare({ days }) {
        const now = clock.now();
        return { days: localDays(now, days).slice(0, -1), sums: await history.sumsOf(now, days) };
      },
      handle({ agent }, _caller, { days, sums }) {
        const seriesOf = (counts: (sum: DaySum) => boolean) => {
          const own = sums.filter(counts);
          return days.map((start) => addUp(own.filter(({ day }) => day === start)));
        };
        const all = agents.all();
        const payerOf = (each: Agent) => all.find(({ id }) => id === each.paidBy) ?? each;
        const payers = agent === undefined ? new Set(all.map(payerOf)) : [payerOf(agents.get(agent))];
        const budgets = [...payers].map((payer) => {
          const sharing: (string | null)[] = agents.onBudgetOf(payer.id);
          const { budget: dollars, tokens, turns, ceiling } = accounts.of(payer).caps;
          const shared = () => seriesOf(({ overseerId }) => sharing.includes(overseerId));
          return {
            ...payer,
            peers: all.filter(({ paidBy }) => paidBy === payer.id).map(({ name }) => name),
            caps: { dollars, tokens, turns },
            used: seriesOf(({ agentId }) => sharing.includes(agentId)),
            ceiling: payer.kind === "overseer" && ceiling !== null ? { dollars: ceiling, used: shared() } : null,
          };
        });
        return { days, total: (agent !== undefined && budgets[0]?.used) || seriesOf(() => true), budgets };
      },
    }),
  };
}
