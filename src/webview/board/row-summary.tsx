import type { ComponentChildren } from "preact";
import { STATE_LOOKS } from "../../extension/looks";
import type { Agent } from "../link/fleet";
import { Facts } from "../parts/facts";
import { Icon, MUTED } from "../parts/icon";

interface SummaryProps extends Pick<Agent, "name" | "state" | "unread"> {
  subject?: string | null;
  notes: (string | null)[];
  /** The icon that says what a click does. */
  marker: string;
  /** Its short facts. */
  children: ComponentChildren;
}

/** What the row of an agent and that of a session share. */
export function RowSummary({ name, state, unread, subject, notes, marker, children }: SummaryProps) {
  return (
    <>
      <Icon {...STATE_LOOKS[state]} />
      <span class="row-lines">
        <span class="row-title">
          <strong>{name}</strong> <span>{STATE_LOOKS[state].label}</span> {unread && <span class="unread">Unread</span>}
        </span>
        {subject && <span>{subject}</span>}
        <Facts>{children}</Facts>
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
