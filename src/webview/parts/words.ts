export const MINUTE_MS = 60_000;
const UNITS = Object.entries({ d: 24 * 60 * MINUTE_MS, h: 60 * MINUTE_MS, m: MINUTE_MS });

const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
export const compact = (count: number) => short.format(count).replace("K", "k");
export const whole = new Intl.NumberFormat("en");

export const dollars = (usd: number) => `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
export const tokensText = (tokens: number) => `${compact(tokens)} tokens`;
export const counted = (count: number, noun: string) => `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text: string) => text.replace(/^./, (first) => first.toUpperCase());

/** In its largest whole unit, such as `12m`. Undefined under a minute. */
export function spanText(spanMs: number): string | undefined {
  const unit = UNITS.find(([, lengthMs]) => spanMs >= lengthMs);
  return unit && `${Math.floor(spanMs / unit[1])}${unit[0]}`;
}

export function costText({ costUsd, unpricedTurns }: { costUsd: number | null; unpricedTurns: number }): string {
  if (costUsd === null) return "cost unknown";
  return unpricedTurns > 0 ? `${dollars(costUsd)} and some unknown cost` : dollars(costUsd);
}

/** A backend that reports no cost shows only its tokens. */
export function usedText(used: { dollars: number; tokens: number }): string {
  return `${used.dollars > 0 ? `${dollars(used.dollars)} and ` : ""}${tokensText(used.tokens)}`;
}
