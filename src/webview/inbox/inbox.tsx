import "./inbox.css";
import { useEffect, useState } from "preact/hooks";
import type { PanelFocus } from "../../extension/panels/messages";
import { call } from "../link/bridge";
import { useResource } from "../link/use-resource";
import { Empty, Loaded } from "../parts/loaded";
import type { GivenAnswer } from "./answer-form";
import { WhileAway } from "./away";
import { CardList, useRows } from "./card-list";
import type { ShownCard } from "./card-view";
import { InboxHeader } from "./frame";
import { HasKeys } from "./key-cap";
import { KeysDialog } from "./keys-dialog";
import { Footer, Notices } from "./notices";
import { Pane } from "./pane";
import { SnoozeDialog } from "./snooze-dialog";
import { useHasBeenSeen } from "./use-cursor";
import { useInbox } from "./use-inbox";
import { useKeys } from "./use-keys";
import { useWaitingAnswer } from "./use-waiting-answer";

const HINT_MS = 5000;

export function Inbox({ focus }: { focus: PanelFocus }) {
  const inbox = useInbox(focus);
  const { outline, top, cursor, triage, view, ids } = inbox;
  const rows = useRows(inbox);
  const fresh = useResource(
    () => call("inbox.get", { cards: cursor.id ? [cursor.id] : [] }),
    ["cards", "sessions"],
    cursor.id,
  );
  const card = ids && (fresh.value?.items.find(({ id }) => id === cursor.id) ?? rows.cardOf(cursor.id));
  const hasBeenSeen = useHasBeenSeen(cursor, card && `${card.title}\n${card.body}`);
  const waiting = useWaitingAnswer();
  const [snoozing, setSnoozing] = useState<{ cards: string[]; named: string }>();
  const [showsKeys, setShowsKeys] = useState(false);
  const [hint, setHint] = useState<string>();
  const showKeys = () => setShowsKeys(true);

  useEffect(() => {
    const timer = setTimeout(() => setHint(undefined), HINT_MS);
    return () => clearTimeout(timer);
  }, [hint]);

  function whyNoOption(): string | undefined {
    if (inbox.selected.length > 0) return "Cards are answered one at a time. Escape clears the selection.";
    if (!card?.answerable || card.options.length + card.parts.length === 0) return "This card has no options.";
    if (hasBeenSeen && (cursor.isChosen || card.kind === "question")) return undefined;
    inbox.moveTo(card.id, { isChosen: true, takesKeyboard: false });
    return "This card has only just opened. Read it, then press the key again.";
  }
  useKeys({ inbox, whyNoOption, tell: setHint, showKeys });

  async function answer(answered: ShownCard, given: GivenAnswer) {
    waiting.follow(answered, (await triage.answer(answered.id, given)).waiting);
  }

  const snoozedCount = outline.value?.snoozed.length ?? top?.snoozed;
  const count = ids?.length ?? top?.sections.reduce((sum, each) => sum + each.count, 0);
  const error = outline.error ?? rows.error ?? fresh.error;
  const retry = () => [outline, rows, fresh].forEach((each) => void each.retry());

  return (
    <HasKeys.Provider value={true}>
      <main class="inbox">
        <InboxHeader {...{ view, count, snoozedCount }} showView={inbox.showView} />
        <WhileAway />
        <Notices inbox={inbox} waiting={waiting} />
        <div class="inbox-body">
          <Loaded resource={{ value: count, error, retry }}>
            {(length) =>
              length === 0 && !(ids && cursor.id) ? (
                <NoCards isSnoozed={view === "snoozed"} />
              ) : (
                <div class="inbox-split">
                  <CardList inbox={inbox} rows={rows} />
                  <Pane
                    {...{ inbox, card, hasBeenSeen, answer }}
                    askWhenToSnooze={(cards, named) => setSnoozing({ cards, named })}
                  />
                </div>
              )
            }
          </Loaded>
        </div>
        <Footer inbox={inbox} hint={hint} showKeys={showKeys} />
        {snoozing && (
          <SnoozeDialog
            named={snoozing.named}
            onSnooze={(until) => triage.snooze(snoozing.cards, snoozing.named, until).then(inbox.clearSelection)}
            onClose={() => setSnoozing(undefined)}
          />
        )}
        {showsKeys && <KeysDialog onClose={() => setShowsKeys(false)} />}
      </main>
    </HasKeys.Provider>
  );
}

function NoCards({ isSnoozed }: { isSnoozed: boolean }) {
  return isSnoozed ? (
    <Empty icon="clockface" title="Nothing is snoozed">
      A card that you snooze waits here, and goes back to the inbox at its time.
    </Empty>
  ) : (
    <Empty icon="inbox" title="Nothing needs you">
      Questions, permissions and failures that are yours to decide arrive here.
    </Empty>
  );
}
