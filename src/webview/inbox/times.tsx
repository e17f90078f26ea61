import { useTick } from "../link/use-paced";
import { spanText } from "../parts/words";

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
  return (
    <time dateTime={new Date(since).toISOString()} title={`Since ${momentText(since)}`}>
      {prefix}
      {spanText(Date.now() - since) ?? "<1m"}
    </time>
  );
}
