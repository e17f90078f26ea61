import { useDrafts } from "../../inbox/drafts";
import { quietly, UnsentWords } from "../../inbox/notices";
import type { Triage } from "../../inbox/use-triage";
import { call } from "../../link/bridge";
import { useResource } from "../../link/use-resource";
import { Notice } from "../../parts/notice";

/** What became of pinned cards that have gone: a dismissal to undo, or words that were never sent. */
export function PinnedNotices({ session, triage }: { session: string; triage: Triage }) {
  const begun = useDrafts().withWords.flatMap(([id, draft]) => (draft.session === session ? id : []));
  // A snoozed card is not pinned either, so only the host can say which have gone.
  async function findGone() {
    const { items } = begun.length > 0 ? await call("inbox.get", { cards: begun }) : { items: [] };
    return begun.filter((card) => !items.some(({ id, status }) => id === card && status === "open"));
  }
  const gone = useResource(findGone, ["cards"], begun.join()).value ?? [];
  return (
    <>
      {triage.error && (
        <Notice tone="error" actions={quietly("Close", triage.closeError)}>
          {triage.error}
        </Notice>
      )}
      {triage.latest && (
        <Notice tone="info" actions={quietly("Undo", () => void triage.undo())}>
          {triage.latest.text}
        </Notice>
      )}
      <UnsentWords isGone={(id) => gone.includes(id) && !triage.didTakeOut(id) && !triage.mayComeBack(id)} />
    </>
  );
}
