import type { ComponentChildren } from "preact";
import { lookOf } from "../../extension/looks";
import type { Agent, Session } from "../link/fleet";
import { Facts } from "../parts/facts";
import { Icon, MUTED } from "../parts/icon";
import { Verdict } from "../parts/verdict";

interface SummaryProps
  extends Pick<Agent, "name" | "state" | "unread" | "verdict" | "verdictDetail">,
    Partial<Pick<Agent, "condition"> & Pick<Session, "knownBy">> {
  subject?: string | null;
  notes: (string | null)[];
  /** The icon that says what a click does. */
  marker: string;
  /** Its short facts. */
  children: ComponentChildren;
}

/** What the row of an agent and that of a session share. */
export function RowSummary({ name, unread, subject, notes, marker, children, ...standing }: SummaryProps) {
  const look = lookOf(standing);
  return (
    <>
      <Icon {...look} />
      <span class="row-lines">
        <span class="row-title">
          <strong>{name}</strong> <span>{look.label}</span> {unread && <span class="unread">Unread</span>}
        </span>
        {subject && <span>{subject}</span>}
        <Facts>{children}</Facts>
        <Verdict {...standing} />
        {notes.filter(Boolean).map((note) => (
          <span key={note} class="written">
            {note}
          </span>
        ))}
      </span>
      <Icon icon={marker} color={MUTED} />
    </>
  );
}
