import { Button } from "../kit/controls";
import { Notice } from "../parts/notice";
import { useDrafts } from "./drafts";
import { FooterLine } from "./frame";
import { KeyCap } from "./key-cap";
import type { InboxState } from "./use-inbox";
import type { useWaitingAnswer } from "./use-waiting-answer";

export const quietly = (label: string, onPress: () => void) => (
  <Button look="quiet" onPress={onPress}>
    {label}
  </Button>
);

export function Notices({ inbox, waiting }: { inbox: InboxState; waiting: ReturnType<typeof useWaitingAnswer> }) {
  const { error, closeError } = inbox.triage;
  return (
    <div class="inbox-notices stack">
      {error && (
        <Notice tone="error" actions={quietly("Close", closeError)}>
          {error}
        </Notice>
      )}
      {waiting.notice && (
        <Notice tone="info" actions={quietly("Close", waiting.close)}>
          {waiting.notice}
        </Notice>
      )}
      <UnsentWords isGone={inbox.isGone} />
    </div>
  );
}

/** What the person had written on cards that were then settled elsewhere. */
export function UnsentWords({ isGone }: { isGone(card: string): boolean }) {
  const drafts = useDrafts();
  return (
    <>
      {drafts.withWords
        .filter(([id]) => isGone(id))
        .map(([id, { title, words }]) => (
          <Notice key={id} tone="warning" actions={quietly("Discard", () => drafts.discard(id))}>
            {`“${title}” left the inbox before you answered. You had written:\n${words}`}
          </Notice>
        ))}
    </>
  );
}

/** The page's last line: why a key did nothing, else what can be undone, else the main keys. */
export function Footer({ inbox, hint, showKeys }: { inbox: InboxState; hint: string | undefined; showKeys(): void }) {
  const { latest, undo } = inbox.triage;
  return (
    <FooterLine hint={hint} news={latest?.text} showKeys={showKeys}>
      {latest && (
        <Button look="secondary" onPress={() => void undo()}>
          Undo
          <KeyCap name="z" />
        </Button>
      )}
    </FooterLine>
  );
}
