import type { ComponentChildren } from "preact";
import { useTick } from "../link/use-paced";
import { spanText } from "./words";

const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function Age({ at }: { at: number }) {
  useTick();
  const span = spanText(Date.now() - at);
  return (
    <time dateTime={new Date(at).toISOString()} title={absolute.format(at)}>
      {span ? `${span} ago` : "just now"}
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
