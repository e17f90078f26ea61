import "./card-list.css";
import { useMemo } from "preact/hooks";
import { CARD_LOOKS } from "../../extension/looks";
import { actorName, Project } from "../parts/facts";
import { Icon } from "../parts/icon";
import { Branch } from "./branch";
import type { ShownCard } from "./card-view";
import { titleOf } from "./paths";
import { momentText, Waited } from "./times";

export const ROW_HEIGHT = 52;

const HEADINGS = {
  waiting: "Waiting for your answer",
  stopped: "Stopped agents",
  alerts: "Needs a look",
  reports: "Reports",
  snoozed: "Snoozed",
};
export type Heading = { name: keyof typeof HEADINGS; count: number };

export function CardHeading({ name, count }: Heading) {
  return (
    <h2 class="inbox-heading section-title">
      {HEADINGS[name]} <span>{count.toLocaleString("en")}</span>
    </h2>
  );
}

interface RowProps {
  /** Undefined until it is fetched. */
  card: ShownCard | undefined;
  isCurrent?: boolean;
  isSelected?: boolean;
  hasDraft?: boolean;
  onTick?(): void;
  onClick?(event: MouseEvent): void;
}

export function CardRow({ card, isCurrent = false, isSelected = false, hasDraft = false, onTick, onClick }: RowProps) {
  return (
    <div class="inbox-row" data-current={isCurrent} data-selected={isSelected}>
      <label>
        {card && <Icon {...CARD_LOOKS[card.kind]} />}
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={`Select ${card?.title ?? "this card"}`}
          checked={isSelected}
          onChange={onTick}
        />
      </label>
      <button type="button" data-row-focus aria-current={isCurrent} tabIndex={isCurrent ? 0 : -1} onClick={onClick}>
        {card ? <Summary card={card} hasDraft={hasDraft} /> : <span class="muted">Loading…</span>}
      </button>
    </div>
  );
}

function Summary({ card, hasDraft }: { card: ShownCard; hasDraft: boolean }) {
  // The list draws its rows again on every frame of a scroll.
  return useMemo(
    () => (
      <>
        <span class="one-line inbox-row-title" title={card.title}>
          {titleOf(card)}
        </span>
        <span class="small muted">
          {card.snoozedUntil ? `until ${momentText(card.snoozedUntil)}` : <Waited since={card.createdAt} />}
        </span>
        <span class="one-line small muted inbox-row-facts">
          <span class="visually-hidden">{CARD_LOOKS[card.kind].label} from </span>
          <span>{actorName(card.source)}</span>
          <Project path={card.project} />
          <Branch name={card.origin?.branch} />
        </span>
        <span class="small muted">{hasDraft ? "draft" : card.count > 1 && `×${card.count}`}</span>
      </>
    ),
    [card, hasDraft],
  );
}
