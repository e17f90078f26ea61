import type { Agent } from "../../link/fleet";
import { costText, counted, tokensText, whole } from "../../parts/words";

export function UsageToday({ today }: Pick<Agent, "today">) {
  const { turns, inputTokens, outputTokens, cachedTokens } = today;
  if (turns === 0) return <span>No turns today</span>;
  // As the budget counts them.
  const tokens = inputTokens + outputTokens;
  const parts = `${whole.format(inputTokens)} in, ${whole.format(outputTokens)} out, and ${whole.format(cachedTokens)} cached`;
  return (
    <span title={parts}>
      Today: {counted(turns, "turn")}, {tokens > 0 && `${tokensText(tokens)}, `}
      {costText(today)}
    </span>
  );
}
