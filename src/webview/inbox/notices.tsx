import { Button } from "../kit/controls";
import { Notice } from "../parts/notice";
import { useDrafts } from "./drafts";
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

const HINTS = { "J K": "move", "1–9": "pick", R: "type", S: "snooze", E: "dismiss", X: "select" };

/** The page's last line: why a key did nothing, else what can be undone, else the main keys. */
export function Footer({ inbox, hint, showKeys }: { inbox: InboxState; hint: string | undefined; showKeys(): void }) {
  const { latest, undo } = inbox.triage;
  return (
    <footer class="inbox-footer" data-has-news={!!(hint ?? latest)}>
      <p class={hint ? undefined : "one-line"} role="status">
        {hint ?? latest?.text}
      </p>
      {latest && (
        <Button look="secondary" onPress={() => void undo()}>
          Undo
          <KeyCap name="z" />
        </Button>
      )}
      {!hint && !latest && (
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
