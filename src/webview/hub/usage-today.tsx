import type { Agent } from "../link/fleet";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const whole = new Intl.NumberFormat("en");

function costText({ costUsd, unpricedTurns }: Agent["today"]): string {
  if (costUsd === null) return "cost unknown";
  const dollars = `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.01 ? 4 : 2)}`;
  return unpricedTurns > 0 ? `${dollars} and some unknown cost` : dollars;
}

export function UsageToday({ today }: Pick<Agent, "today">) {
  const { turns, inputTokens, outputTokens, cachedTokens } = today;
  if (turns === 0) return <span>no turns today</span>;
  const tokens = inputTokens + outputTokens + cachedTokens;
  const parts = `${whole.format(inputTokens)} in, ${whole.format(outputTokens)} out, ${whole.format(cachedTokens)} cached`;
  return (
    <span title={parts}>
      today: {turns} {turns === 1 ? "turn" : "turns"}, {tokens > 0 && `${compact.format(tokens)} tokens, `}
      {costText(today)}
    </span>
  );
}
