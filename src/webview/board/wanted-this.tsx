import { useState } from "preact/hooks";
import type { OutputOf } from "../../overseer/api/operations";
import { Button } from "../kit/controls";
import { call } from "../link/bridge";
import { useAction } from "../link/use-action";
import { ErrorNotice, Notice } from "../parts/notice";

/** The button on a card that was kept from the person, and then what pressing it did. */
export function WantedThis({ card, isOffered }: { card: string; isOffered: boolean }) {
  const [outcome, setOutcome] = useState<OutputOf<"screening.wanted">>();
  const { run, error } = useAction();
  if (outcome) {
    const effects = [outcome.restored, outcome.noted, outcome.told];
    return (
      <div class="row-action">
        <Notice tone={effects.every(({ happened }) => happened) ? "info" : "warning"}>
          {effects.map(({ says }) => says).join(" ")}
          {outcome.rule && " It is now a rule in its memory."}
        </Notice>
      </div>
    );
  }
  if (!isOffered && !error) return null;
  return (
    <div class="row-action">
      {isOffered && (
        <Button look="secondary" onPress={() => run(() => call("screening.wanted", { card }).then(setOutcome))}>
          I wanted this
        </Button>
      )}
      <ErrorNotice error={error} />
    </div>
  );
}
