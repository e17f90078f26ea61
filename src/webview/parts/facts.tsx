import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

const MINUTE_MS = 60_000;
const UNITS = [
  ["day", 24 * 60 * MINUTE_MS],
  ["hour", 60 * MINUTE_MS],
  ["minute", MINUTE_MS],
] as const;

const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

function ageText(ageMs: number): string {
  const unit = UNITS.find(([, lengthMs]) => ageMs >= lengthMs);
  return unit ? relative.format(-Math.floor(ageMs / unit[1]), unit[0]) : "just now";
}

export function Age({ at }: { at: number }) {
  const [, setTickedAt] = useState(0);
  useEffect(() => {
    const ticker = setInterval(() => setTickedAt(Date.now()), MINUTE_MS / 2);
    return () => clearInterval(ticker);
  }, []);
  return (
    <time dateTime={new Date(at).toISOString()} title={absolute.format(at)}>
      {ageText(Date.now() - at)}
    </time>
  );
}

export function Project({ path }: { path: string | null }) {
  return path ? <span title={path}>{path.split(/[\\/]/).findLast(Boolean) ?? path}</span> : null;
}

/** A line of short facts, with a dot between each element and the next. */
export function Facts({ children }: { children: ComponentChildren }) {
  return <span class="facts muted">{children}</span>;
}

/** How the person reads an actor of the ledger, or a card's source. */
export function actorName(actor: string): string {
  if (actor === "person") return "You";
  return actor === "keeper" ? "Overseer" : actor;
}
