// The parts that the first screen draws too. So they call nothing, and do without the toolkit.

import "./board.css";
import type { OutputOf } from "../../overseer/api/operations";
import { Badge } from "../kit/controls";
import { SearchBox, Segments } from "../kit/filters";
import { Icon } from "../parts/icon";
import { GROUP_LOOKS } from "./groups";
import { RowSummary } from "./row-summary";
import type { Group, Row } from "./use-rows";

export const VIEWS = ["Overview", "Timeline", "Ledger"] as const;
export type View = (typeof VIEWS)[number];
type ViewProps = { shown: View; show?(view: View): void };
type Folding = { isOpen?: boolean; onToggle?(): void };

export function Views({ shown, show }: ViewProps) {
  const options = VIEWS.map((value) => ({ value, label: value }));
  return <Segments label="View" options={options} value={shown} onChange={(view) => show?.(view)} />;
}

export function BoardHeader(props: ViewProps) {
  return (
    <header class="page-header">
      <h1>Board</h1>
      <Views {...props} />
    </header>
  );
}

export function SessionSearch({ value = "", onChange }: { value?: string; onChange?(value: string): void }) {
  return (
    <div class="row board-search">
      <SearchBox label="Search sessions" value={value} onChange={(typed) => onChange?.(typed)} />
    </div>
  );
}

export function GroupHeading({ name, count, isOpen, onToggle }: Folding & { name: Group["name"]; count: number }) {
  return (
    <h2 class="board-group">
      <button type="button" class="row section-title" data-row-focus aria-expanded={isOpen} onClick={onToggle}>
        <Icon icon={isOpen ? "chevron-down" : "chevron-right"} />
        {GROUP_LOOKS[name].label} <Badge>{count.toLocaleString("en")}</Badge>
      </button>
    </h2>
  );
}

export function RowButton({ row, isOpen = false, onToggle }: Folding & { row: Row | undefined }) {
  return (
    <button type="button" class="board-row" data-row-focus aria-expanded={isOpen} onClick={onToggle}>
      {row ? <RowSummary row={row} /> : <span class="muted row-placeholder">Loading…</span>}
    </button>
  );
}

type Counts = OutputOf<"board.saved">["today"];

const totalOf = ({ answered, silenced, merged }: Counts) => answered + silenced + merged;

interface SavedProps {
  agent?: string | undefined;
  value?: OutputOf<"board.saved"> | undefined;
  error?: string | undefined;
}

export function SavedCounts({ agent, value, error }: SavedProps) {
  const today = value && totalOf(value.today);
  return (
    <section class="surface board-saved" aria-label="Interruptions saved">
      <p>
        <strong class="figure">{today ?? "–"}</strong> {today === 1 ? "interruption" : "interruptions"} saved today
      </p>
      <p class="muted small">
        {value
          ? `${value.today.answered} answered, ${value.today.silenced} silenced, ${value.today.merged} merged · ${totalOf(value.week)}\u00a0in\u00a07\u00a0days`
          : (error ?? "Not counted yet")}
      </p>
      <details class="muted small">
        <summary>How it is counted</summary>
        One for each card that {agent ?? "an overseer"} answered, silenced or merged before it reached your inbox. It
        stops counting if you press “I wanted this”, or if its answer never arrives. Repeats, drafts that you send
        yourself, and finished turns do not count.
      </details>
    </section>
  );
}
