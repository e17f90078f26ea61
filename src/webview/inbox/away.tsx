import { useEffect, useState } from "preact/hooks";
import { WantedThis } from "../board/wanted-this";
import { Button } from "../kit/controls";
import { call, request } from "../link/bridge";
import { useOpening } from "../link/opening";
import { useAction } from "../link/use-action";
import { useTick } from "../link/use-paced";
import { useResource } from "../link/use-resource";
import { actorName } from "../parts/facts";
import { Icon } from "../parts/icon";
import { ErrorNotice } from "../parts/notice";
import { MINUTE_MS } from "../parts/words";
import { amountText } from "../spending/measures";
import { AwayLine, DEEDS, type Summary } from "./away-line";
import { momentText } from "./times";

/** Tells the host that the person is here, at most once a minute. */
function useVisits(): void {
  useEffect(() => {
    let visitedAt = -Infinity;
    function visit() {
      if (Math.abs(Date.now() - visitedAt) < MINUTE_MS) return;
      visitedAt = Date.now();
      call("inbox.visit", {}).catch(() => (visitedAt = -Infinity));
    }
    const events = ["focus", "keydown", "pointerdown"];
    for (const event of events) addEventListener(event, visit, true);
    if (document.hasFocus()) visit();
    return () => events.forEach((event) => void removeEventListener(event, visit, true));
  }, []);
}

export function WhileAway() {
  useVisits();
  const { value } = useResource(() => call("inbox.away", {}), ["absences"], useTick());
  const [isOpen, setIsOpen] = useState(false);
  const { run, error } = useAction();
  const opening = useOpening();
  const summary = (value ?? opening?.away)?.summary;
  if (!summary) return null;
  return (
    <AwayLine
      {...{ summary, isOpen }}
      onToggle={() => setIsOpen(!isOpen)}
      onClose={() => run(() => call("inbox.visit", { hasRead: true }))}
    >
      <ErrorNotice error={error} />
      {isOpen && <Details summary={summary} />}
    </AwayLine>
  );
}

function Details({ summary }: { summary: Summary }) {
  const { from, to, spent } = summary;
  return (
    <div class="away-details">
      {DEEDS.filter(({ name }) => summary[name].count > 0).map(({ name }) => {
        const { count, latest } = summary[name];
        return (
          <section key={name}>
            <h2 class="section-title">{name}</h2>
            <ul class="stack">
              {latest.map(({ seq, actor, summary, detail, reason, cardId, mayBeWanted }) => (
                <li key={seq}>
                  <p>{summary}</p>
                  <p class="muted">
                    {actorName(actor)}: {name === "silenced" ? reason : detail}
                  </p>
                  {cardId && name === "silenced" && <WantedThis card={cardId} isOffered={mayBeWanted} />}
                </li>
              ))}
              {count > latest.length && <li class="muted">And {count - latest.length} more.</li>}
            </ul>
          </section>
        );
      })}
      <footer class="row muted">
        {from > 0 ? `From ${momentText(from)} to` : "Until"} {momentText(to)}, agents took{" "}
        {amountText(spent.turns, "turns")} and {amountText(spent.tokens, "tokens")}.
        <Button look="quiet" onPress={() => void request({ type: "open", kind: "board", focus: { tab: "Ledger" } })}>
          <Icon icon="history" />
          Open the ledger
        </Button>
      </footer>
    </div>
  );
}
