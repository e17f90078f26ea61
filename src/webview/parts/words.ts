export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
export const whole = new Intl.NumberFormat("en");

export const dollars = (usd: number) => `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
export const tokensText = (tokens: number) => `${compact.format(tokens).replace("K", "k")} tokens`;
export const counted = (count: number, noun: string) => `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text: string) => text.replace(/^./, (first) => first.toUpperCase());

export function costText({ costUsd, unpricedTurns }: { costUsd: number | null; unpricedTurns: number }): string {
  if (costUsd === null) return "cost unknown";
  return unpricedTurns > 0 ? `${dollars(costUsd)} and some unknown cost` : dollars(costUsd);
}

/** A backend that reports no cost shows only its tokens. */
export function usedText(used: { dollars: number; tokens: number }): string {
  return `${used.dollars > 0 ? `${dollars(used.dollars)} and ` : ""}${tokensText(used.tokens)}`;
}
