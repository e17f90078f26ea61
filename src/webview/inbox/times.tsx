import { useEffect, useState } from "preact/hooks";

export const MINUTE_MS = 60_000;
const UNITS = Object.entries({ d: 24 * 60 * MINUTE_MS, h: 60 * MINUTE_MS, m: MINUTE_MS });
const ofToday = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const ofAnyDay = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

export function momentText(at: number): string {
  const isToday = new Date(at).toDateString() === new Date(Date.now()).toDateString();
  return (isToday ? ofToday : ofAnyDay).format(at);
}

/** Changes every minute. */
export function useMinutes(): number {
  const [minutes, setMinutes] = useState(0);
  useEffect(() => {
    const ticker = setInterval(() => setMinutes((count) => count + 1), MINUTE_MS);
    return () => clearInterval(ticker);
  }, []);
  return minutes;
}

/** How long a card has waited, such as `12m`. */
export function Waited({ since, prefix = "" }: { since: number; prefix?: string }) {
  useMinutes();
  const waitedMs = Date.now() - since;
  const unit = UNITS.find(([, lengthMs]) => waitedMs >= lengthMs);
  return (
    <time dateTime={new Date(since).toISOString()} title={`Since ${momentText(since)}`}>
      {prefix}
      {unit ? `${Math.floor(waitedMs / unit[1])}${unit[0]}` : "<1m"}
    </time>
  );
}
