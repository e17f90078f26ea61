import { useState } from "preact/hooks";
import type { InputOf, OutputOf } from "../../../overseer/api/operations";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { Age, actorName, Facts } from "../../parts/facts";
import { Loaded } from "../../parts/loaded";
import { ErrorNotice } from "../../parts/notice";

type Item = OutputOf<"memory.write">;

const SUBJECTS = { person: "About you", project: "About the project", reference: "A reference" };

function sourceOf({ source, author }: Item): string {
  return {
    person: author === "person" ? "From you" : `From you, worded by ${author}`,
    observed: `Observed by ${author}`,
    agent: `An agent's report, by ${author}`,
    web: `From the web, by ${author}`,
    inferred: `Inferred by ${author}`,
  }[source];
}

export function MemoryItem({ item }: { item: Item }) {
  const { id, text, quote, status, isPinned, isUnconfirmed, isStale } = item;
  const [showsHistory, setShowsHistory] = useState(false);
  const { run, error } = useAction();
  const button = (label: string, action: InputOf<"memory.write">["action"]) => (
    <Button look="quiet" onPress={() => run(() => call("memory.write", { id, action }))}>
      {label}
    </Button>
  );
  return (
    <li class="memory-item">
      <div>
        <p class="written">{text}</p>
        {quote && quote !== text && (
          <p class="written muted">{`${item.source === "person" ? "You said" : "It quotes"}: “${quote}”`}</p>
        )}
        <Facts>
          <span>{sourceOf(item)}</span>
          {item.about && <span>{SUBJECTS[item.about]}</span>}
          <Age at={item.createdAt} />
          {item.verifiedAt !== item.createdAt && (
            <span>
              Verified <Age at={item.verifiedAt} />
            </span>
          )}
          {isPinned && <span>Pinned</span>}
          {item.endsAt !== null && <span>Until {new Date(item.endsAt).toLocaleString()}</span>}
          {item.endsOn !== null && <span>Until {item.endsOn}</span>}
          {isUnconfirmed && (item.isParaphrase ? <span>Only the quote binds</span> : <strong>Unconfirmed</strong>)}
          {isStale && <strong>Possibly stale</strong>}
          {status !== "active" && <span>{item.mergedInto ? `Merged into ${item.mergedInto}` : "Retired"}</span>}
        </Facts>
      </div>
      <div class="row">
        {status === "active" && (
          <>
            {(isUnconfirmed || isStale) && button("Confirm", "verify")}
            {isPinned ? button("Unpin", "unpin") : button("Pin", "pin")}
            {button("Retire", "retire")}
          </>
        )}
        <Button look="quiet" onPress={() => setShowsHistory(!showsHistory)}>
          {showsHistory ? "Hide history" : "History"}
        </Button>
      </div>
      {showsHistory && <History item={item} />}
      <ErrorNotice error={error} />
    </li>
  );
}

function History({ item: { id, cites } }: { item: Item }) {
  const history = useResource(() => call("memory.history", { id }), ["memory_history"]);
  return (
    <div class="memory-history">
      <p class="muted">{cites.length > 0 ? `${id} cites ${cites.join(", ")}` : id}</p>
      <Loaded resource={history}>
        {({ items }) => (
          <ol>
            {items.map(({ seq, actor, change, at, text, reason }) => (
              <li key={seq}>
                <Facts>
                  <span>{`${actorName(actor)} ${change} it`}</span>
                  <Age at={at} />
                  {reason && <span>{reason}</span>}
                </Facts>
                {(change === "added" || change === "edited") && <p class="written">{text}</p>}
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </div>
  );
}
