import "./away.css";
import type { ComponentChildren } from "preact";
import type { OutputOf } from "../../overseer/api/operations";
import { IconButton } from "../kit/controls";
import { Icon, MUTED } from "../parts/icon";
import { amountText } from "../spending/measures";
import { KeyCap } from "./key-cap";

export type Summary = NonNullable<OutputOf<"inbox.away">["summary"]>;

export const DEEDS = [
  { name: "answered", icon: "reply" },
  { name: "silenced", icon: "bell-slash" },
  { name: "verified", icon: "verified" },
  { name: "rejected", icon: "error" },
] as const;

function spentText({ dollars, tokens, turns, unpricedTurns }: Summary["spent"]): string {
  if (unpricedTurns === 0) return `${amountText(dollars, "dollars")} spent`;
  if (unpricedTurns < turns) return `at least ${amountText(dollars, "dollars")} spent`;
  return `${amountText(tokens, "tokens")} spent, cost unknown`;
}

interface LineProps {
  summary: Summary;
  isOpen?: boolean;
  onToggle?(): void;
  onClose?(): void;
  children?: ComponentChildren;
}

export function AwayLine({ summary, isOpen = false, onToggle, onClose, children }: LineProps) {
  const shown = DEEDS.filter(({ name }) => name !== "rejected" || summary.rejected.count > 0);
  return (
    <section class="away" aria-label="While you were away">
      <header>
        <button type="button" class="away-line" aria-expanded={isOpen} onClick={onToggle}>
          <strong class="row">
            <Icon icon={isOpen ? "chevron-down" : "chevron-right"} />
            While you were away
            <KeyCap name="w" />
          </strong>
          {shown.map(({ name, icon }) => (
            <span key={name} class="row">
              <Icon icon={icon} color={MUTED} />
              {summary[name].count} {name}
            </span>
          ))}
          <span class="row">
            <Icon icon="credit-card" color={MUTED} />
            {spentText(summary.spent)}
          </span>
        </button>
        <IconButton icon="close" label="Put the summary away" onPress={() => onClose?.()} />
      </header>
      {children}
    </section>
  );
}
