import { useTick } from "../link/use-paced";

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

/** How long a card has waited, such as `12m`. */
export function Waited({ since, prefix = "" }: { since: number; prefix?: string }) {
  useTick();
  const waitedMs = Date.now() - since;
  const unit = UNITS.find(([, lengthMs]) => waitedMs >= lengthMs);
  return (
    <time dateTime={new Date(since).toISOString()} title={`Since ${momentText(since)}`}>
      {prefix}
      {unit ? `${Math.floor(waitedMs / unit[1])}${unit[0]}` : "<1m"}
    </time>
  );
}
