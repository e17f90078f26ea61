import { Button } from "../kit/controls";
import { request } from "../link/bridge";
import { Icon, MUTED } from "../parts/icon";
import { Notice } from "../parts/notice";
import type { GivenAnswer } from "./answer-form";
import { CardView, type ShownCard } from "./card-view";
import { KeyCap } from "./key-cap";
import { momentText } from "./times";
import type { InboxState } from "./use-inbox";

interface PaneProps {
  inbox: InboxState;
  card: ShownCard | undefined;
  hasBeenSeen: boolean;
  answer(card: ShownCard, answer: GivenAnswer): Promise<void>;
  askWhenToSnooze(cards: string[], named: string): void;
}

/** The open card, or what can be done to the selected ones. */
export function Pane({ inbox, card, hasBeenSeen, answer, askWhenToSnooze }: PaneProps) {
  const { selected, triage, view } = inbox;
  const isBulk = selected.length > 0;
  const cards = isBulk ? selected : card ? [card.id] : [];
  const counted = `${selected.length.toLocaleString("en")} ${selected.length === 1 ? "card" : "cards"}`;
  const named = isBulk ? counted : `“${card?.title}”`;
  const look = isBulk ? "secondary" : "quiet";
  function putAway(act: () => void) {
    act();
    inbox.clearSelection();
  }
  const agent = card?.origin?.terminal ? undefined : card?.origin?.agent;
  const openAgent = agent && (
    <Button look="quiet" onPress={() => void request({ type: "open", kind: "hub", focus: { agent } })}>
      <Icon icon="comment-discussion" />
      Open in the hub
      <KeyCap name="t" />
    </Button>
  );
  const snooze =
    view === "snoozed" ? (
      <Button look={look} onPress={() => putAway(() => triage.unsnooze(cards))}>
        <Icon icon="inbox" />
        Bring back
        <KeyCap name="u" />
      </Button>
    ) : (
      <Button look={look} onPress={() => askWhenToSnooze(cards, named)}>
        <Icon icon="clockface" />
        Snooze
        <KeyCap name="s" />
      </Button>
    );
  // The second half of a double click must not land on the card that came next.
  const onClick = (event: MouseEvent) => event.detail > 1 && !hasBeenSeen && event.stopPropagation();

  return (
    <section
      key={card?.id}
      class="inbox-pane stack"
      aria-label="Open card"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: whatever scrolls has to take the keyboard
      tabIndex={0}
      data-seen={hasBeenSeen}
      onClickCapture={onClick}
    >
      {isBulk && (
        <div class="inbox-bulk empty">
          <Icon icon="checklist" color={MUTED} />
          <strong role="status">{counted} selected</strong>
          <div class="row">
            {snooze}
            <Button look="secondary" onPress={() => putAway(() => triage.dismiss(cards, named))}>
              <Icon icon="close" />
              Dismiss
              <KeyCap name="e" />
            </Button>
          </div>
          <p class="muted">Cards are answered one at a time. Dismissing one grants nothing.</p>
          <div class="row">
            <Button look="quiet" onPress={() => inbox.select(inbox.ids ?? [], true)}>
              Select all
            </Button>
            <Button look="quiet" onPress={inbox.clearSelection}>
              Clear selection
            </Button>
          </div>
        </div>
      )}
      {!isBulk && card && card.status !== "open" && !triage.didTakeOut(card.id) && (
        <Notice tone="info">This card was {card.status} meanwhile, so it takes no answer.</Notice>
      )}
      {!isBulk && card?.snoozedUntil && <p class="muted">Snoozed until {momentText(card.snoozedUntil)}.</p>}
      {!isBulk && card && (
        <CardView
          card={card}
          terminal={card.origin?.terminal}
          actions={[openAgent, card.status === "open" && snooze]}
          isGuarded={!hasBeenSeen && card.kind !== "question"}
          settle={async (given) => (given ? answer(card, given) : triage.dismiss(cards, named))}
        />
      )}
    </section>
  );
}
