// The parts around the cards, which the first screen draws too. So they call nothing, and do without the toolkit.

import "./inbox.css";
import type { ComponentChildren } from "preact";
import { Badge } from "../kit/controls";
import { Segments } from "../kit/filters";
import { KeyCap } from "./key-cap";
import type { View } from "./use-inbox";

interface HeaderProps {
  view: View;
  count: number | undefined;
  snoozedCount: number | undefined;
  showView?(view: View): void;
}

export function InboxHeader({ view, count, snoozedCount, showView }: HeaderProps) {
  const views = [
    { value: "open", label: "Open" },
    { value: "snoozed", label: snoozedCount ? `Snoozed ${snoozedCount}` : "Snoozed" },
  ] as const;
  return (
    <header class="page-header">
      <h1>Inbox</h1>
      {view === "open" && !!count && <Badge>{count.toLocaleString("en")}</Badge>}
      <Segments label="Cards to show" options={views} value={view} onChange={(next) => showView?.(next)} />
    </header>
  );
}

const HINTS = { "J K": "move", "1–9": "pick", R: "type", S: "snooze", E: "dismiss", X: "select" };

interface FooterProps {
  hint?: string | undefined;
  news?: string | undefined;
  showKeys?(): void;
  children?: ComponentChildren;
}

export function FooterLine({ hint, news, showKeys, children }: FooterProps) {
  return (
    <footer class="inbox-footer" data-has-news={!!(hint ?? news)}>
      <p class={hint ? undefined : "one-line"} role="status">
        {hint ?? news}
      </p>
      {children}
      {!hint && !news && (
        <p class="inbox-hints small muted" aria-hidden="true">
          {Object.entries(HINTS).map(([keys, does]) => (
            <span key={keys}>
              <kbd>{keys}</kbd> {does}
            </span>
          ))}
        </p>
      )}
      <button type="button" class="inbox-all-keys small muted" onClick={showKeys}>
        <KeyCap name="?" /> All keys
      </button>
    </footer>
  );
}
