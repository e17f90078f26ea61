import type { TurnUsage } from "../../backends/backend";
import { amountText } from "../../base/amount-text";
import type { Usage } from "../../spend/usage";
import { type Crew, isOver } from "../crew";
import type { Plan } from "../plan";
import { answersTo, endMission, openCardsOf, raiseFor } from "./cards";
import type { MissionNeeds } from "./needs";

const RAISE = 1;

export const budgetText = ({ budget, tokens }: Pick<Plan, "budget" | "tokens">) =>
  `${amountText(budget, "dollars")} and ${amountText(tokens, "tokens")}`;

/** The lead, its workers and its reviewers share one budget, which no midnight refills. */
export function whyOverBudget(usage: Usage, crew: Crew | undefined, soFar?: TurnUsage): string | undefined {
  if (!crew?.plan || isOver(crew)) return undefined;
  const used = usage.amountsEver(crew.id);
  const dollars = used.dollars + (soFar?.costUsd ?? 0);
  const tokens = used.tokens + (soFar ? soFar.inputTokens + soFar.outputTokens : 0);
  if (dollars < crew.plan.budget && tokens < crew.plan.tokens) return undefined;
  return `The mission has reached its budget of ${budgetText(crew.plan)}. Raise it to carry on.`;
}

/** Asks once for each budget that is reached, while there is work that needs more. */
export function settleBudget(needs: MissionNeeds, crew: Crew): undefined {
  const { cards, usage, agents, deliveries, crews } = needs;
  const { plan } = crew;
  if (!plan) return;
  const about = `${plan.budget} ${plan.tokens}`;
  const doubled = { budget: plan.budget * 2, tokens: plan.tokens * 2 };
  for (const answer of answersTo(needs, crew, "crew-budget").filter((each) => each.about === about)) {
    if (answer.choice === RAISE) return void crews.update(crew, { plan: { ...plan, ...doubled } });
    return void endMission(needs, crew, "cancelled", "The person did not raise its budget.", "person");
  }
  const isSpent = whyOverBudget(usage, crew) !== undefined;
  for (const card of openCardsOf(needs, crew, "crew-budget"))
    if (!isSpent || card.key !== `${crew.id} ${about}`) cards.withdraw(card, "Its budget was changed.");
  const hasWork =
    crew.stage === "working" || deliveries.queued(agents.ensureSession(agents.get(crew.id)).id).length > 0;
  if (!isSpent || !hasWork || cards.count("topic = 'crew-budget' AND key = ?", [`${crew.id} ${about}`]) > 0) return;
  const used = usage.amountsEver(crew.id);
  raiseFor(needs, crew, "crew-budget", about, {
    title: `${crews.nameOf(crew)} has reached its budget. Raise it?`,
    body: `It has used ${budgetText({ ...used, budget: used.dollars })}, of ${budgetText(plan)}. Its work waits, and none is lost.\nFor another amount: overseer crew set --budget DOLLARS --tokens TOKENS`,
    options: [`Raise it to ${budgetText(doubled)}`, "Cancel the mission"],
  });
}
