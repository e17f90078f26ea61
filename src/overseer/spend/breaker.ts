import { amountText } from "../base/amount-text";
import type { Amounts, Pause } from "./caps";

const FLOORS = { dollars: 2, tokens: 500_000 } as const;
const SPIKE_FACTOR = 5;

type Hour = Pick<Amounts, keyof typeof FLOORS>;

function median(values: number[]): number | undefined {
  const sorted = values.toSorted((first, second) => first - second);
  const [lower, upper] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return lower === undefined || upper === undefined ? undefined : (lower + upper) / 2;
}

/** A spike against what is usual for this overseer. The earlier hours are read only when the last is over a floor. */
export function spikeIn(lastHour: Hour, earlierHours: () => Hour[]): Pause | undefined {
  for (const unit of ["dollars", "tokens"] as const) {
    if (lastHour[unit] <= FLOORS[unit]) continue;
    const usual = median(earlierHours().flatMap((hour) => (hour[unit] > 0 ? hour[unit] : [])));
    if (lastHour[unit] <= SPIKE_FACTOR * (usual ?? FLOORS[unit])) continue;
    const against = usual === undefined ? "with no history to go by" : `against a usual ${amountText(usual, unit)}`;
    return { cause: "breaker", because: `it used ${amountText(lastHour[unit], unit)} in an hour, ${against}` };
  }
  return undefined;
}
