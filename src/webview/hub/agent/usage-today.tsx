import type { Agent } from "../../link/fleet";

export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
export const whole = new Intl.NumberFormat("en");

export const dollars = (usd: number) => `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;

export function costText({ costUsd, unpricedTurns }: Agent["today"]): string {
  if (costUsd === null) return "cost unknown";
  return unpricedTurns > 0 ? `${dollars(costUsd)} and some unknown cost` : dollars(costUsd);
}

export function UsageToday({ today }: Pick<Agent, "today">) {
  const { turns, inputTokens, outputTokens, cachedTokens } = today;
  if (turns === 0) return <span>no turns today</span>;
  // As the budget counts them.
  const tokens = inputTokens + outputTokens;
  const parts = `${whole.format(inputTokens)} in, ${whole.format(outputTokens)} out, and ${whole.format(cachedTokens)} cached`;
  return (
    <span title={parts}>
      today: {turns} {turns === 1 ? "turn" : "turns"}, {tokens > 0 && `${compact.format(tokens)} tokens, `}
      {costText(today)}
    </span>
  );
}
