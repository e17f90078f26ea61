/** One row of the table. A `NAME.bench.ts` exports `measure`, which resolves to a list of these. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** What it is compared with, measured in the same run and the same unit. */
  baseline?: { name: string; value: number };
  /** It holds when it meets either. With neither, it is only reported. */
  target?: { times?: number; atMost?: number };
}

export interface Benchmark {
  measure(): Promise<Figure[]>;
  /** It gets a fresh `overseer.vsix`. */
  needsPackage?: boolean;
  /** It runs only when it is named. */
  isOptional?: boolean;
}

export function holds({ value, baseline, target }: Figure): boolean | undefined {
  if (!target) return undefined;
  const { times, atMost } = target;
  return (atMost !== undefined && value <= atMost) || (!!times && !!baseline && value <= times * baseline.value);
}

export const TABLE_HEAD =
  "| Figure | Measured | Baseline | Ratio | Target | Result |\n| --- | --- | --- | --- | --- | --- |";

export function rowOf(figure: Figure): string {
  const { name, value, unit, baseline, target = {} } = figure;
  const amount = (number: number) => `${shown(number)} ${unit}`.trim();
  const limits = [target.times && `${target.times}×`, target.atMost !== undefined && amount(target.atMost)];
  const cells = [
    name,
    amount(value),
    baseline ? `${amount(baseline.value)} (${baseline.name})` : "",
    baseline?.value ? `${(value / baseline.value).toFixed(2)}×` : "",
    limits.filter(Boolean).join(" or "),
    { true: "holds", false: "MISS", undefined: "" }[String(holds(figure))],
  ];
  return `| ${cells.join(" | ")} |`;
}

function shown(number: number): string {
  return number.toLocaleString("en", number >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

export function percentile(values: number[], percent: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor((sorted.length * percent) / 100))] ?? Number.NaN;
}

export const median = (values: number[]) => percentile(values, 50);
