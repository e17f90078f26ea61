import "./away.css";
import { useEffect, useState } from "preact/hooks";
import type { OutputOf } from "../../overseer/api/operations";
import { WantedThis } from "../board/wanted-this";
import { Button, IconButton } from "../kit/controls";
import { call, request } from "../link/bridge";
import { useAction } from "../link/use-action";
import { useTick } from "../link/use-paced";
import { useResource } from "../link/use-resource";
import { actorName } from "../parts/facts";
import { Icon, MUTED } from "../parts/icon";
import { ErrorNotice } from "../parts/notice";
import { MINUTE_MS } from "../parts/words";
import { amountText } from "../spending/measures";
import { KeyCap } from "./key-cap";
import { momentText } from "./times";

type Summary = NonNullable<OutputOf<"inbox.away">["summary"]>;

const DEEDS = [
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
  const summary = value?.summary;
  if (!summary) return null;
  const shown = DEEDS.filter(({ name }) => name !== "rejected" || summary.rejected.count > 0);
  return (
    <section class="away" aria-label="While you were away">
      <header>
        <button type="button" class="away-line" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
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
        <IconButton
          icon="close"
          label="Put the summary away"
          onPress={() => run(() => call("inbox.visit", { hasRead: true }))}
        />
      </header>
      <ErrorNotice error={error} />
      {isOpen && <Details summary={summary} />}
    </section>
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
