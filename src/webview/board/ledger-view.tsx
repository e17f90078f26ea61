import { useState } from "preact/hooks";
import { Button } from "../kit/controls";
import { SearchBox, Select } from "../kit/filters";
import { call } from "../link/bridge";
import { useAgents } from "../link/fleet";
import { useSettled } from "../link/use-paced";
import { useResource } from "../link/use-resource";
import { Icon } from "../parts/icon";
import { Empty, Loaded } from "../parts/loaded";
import { VirtualList } from "../parts/virtual-list";
import { LedgerEntry } from "./ledger-entry";
import { type Entry, type Filter, useLedger } from "./use-ledger";

export type OfSession = { id: string; name: string };

const LATEST_ROWS = 15;
const KINDS: { value: NonNullable<Filter["kind"]> | ""; label: string }[] = [
  { value: "", label: "Everything" },
  { value: "kept-back", label: "Kept from you" },
  { value: "answers", label: "Answers" },
  { value: "cards", label: "All cards" },
  { value: "audits", label: "Audits and reviews" },
  { value: "work", label: "Work" },
  { value: "memory", label: "Memory" },
  { value: "spending", label: "Spending" },
  { value: "changes", label: "Changes of set-up" },
];
const NOTHING_YET = "Who did what, and why, is kept here.";

const keyOf = ({ seq }: Entry) => String(seq);
const dayOf = (row: Entry | undefined) => row && new Date(row.at).toDateString();

export function LedgerView(props: { agent: string | undefined; ofSession: OfSession | undefined; showAll(): void }) {
  const [typed, setTyped] = useState("");
  const [kind, setKind] = useState<(typeof KINDS)[number]["value"]>("");
  const [chosenAgent, setChosenAgent] = useState("");
  const search = useSettled(typed.trim());
  const filter = {
    search,
    kind: kind || undefined,
    agent: props.agent ?? (chosenAgent || undefined),
    session: props.ofSession?.id,
  };
  const { resource, isSearching, loadMore } = useLedger(filter);
  const agents = (useAgents().value?.items ?? []).map(({ id, name }) => ({ value: id, label: name }));
  const rows = resource.value ?? [];
  const isFiltered = Boolean(search || kind || chosenAgent || props.ofSession);

  const nothing = (
    <Empty icon={isFiltered ? "search" : "book"} title={isFiltered ? "Nothing matches" : "Nothing has happened yet"}>
      {isFiltered ? "The whole ledger was searched, with its archive." : NOTHING_YET}
    </Empty>
  );
  return (
    <>
      <div class="toolbar">
        <SearchBox label="Search the ledger" value={typed} onChange={setTyped} />
        <Select label="Kind" options={KINDS} value={kind} onChange={setKind} />
        {props.agent === undefined && (
          <Select
            label="Agent"
            options={[{ value: "", label: "Any agent" }, ...agents]}
            value={chosenAgent}
            onChange={setChosenAgent}
          />
        )}
        {props.ofSession && (
          <Button look="secondary" onPress={props.showAll}>
            Only {props.ofSession.name} <span class="visually-hidden">(remove this filter)</span>
            <Icon icon="close" />
          </Button>
        )}
      </div>
      <VirtualList
        key={JSON.stringify(filter)}
        label="Ledger"
        items={rows}
        keyOf={keyOf}
        rowHeight={60}
        onNearEnd={loadMore}
        header={<Loaded resource={resource}>{() => null}</Loaded>}
        footer={
          <div role="status">
            {isSearching && <p class="loading muted">Reading older rows…</p>}
            {!isSearching && !loadMore && resource.value?.length === 0 && nothing}
          </div>
        }
      >
        {(row, index) => (
          <>
            {dayOf(row) !== dayOf(rows[index - 1]) && (
              <h2 class="section-title ledger-day">
                {new Date(row.at).toLocaleDateString(undefined, { dateStyle: "full" })}
              </h2>
            )}
            <LedgerEntry row={row} />
          </>
        )}
      </VirtualList>
    </>
  );
}

/** The newest rows, for the overview. */
export function LatestEntries({ agent, showAll }: { agent: string | undefined; showAll(): void }) {
  const latest = useResource(() => call("ledger.list", { agent, limit: LATEST_ROWS }), ["ledger"]);
  return (
    <section class="board-latest" aria-label="Ledger">
      <header class="row">
        <h2 class="section-title">Latest in the ledger</h2>
        <Button look="quiet" onPress={showAll}>
          Show all
        </Button>
      </header>
      <Loaded resource={latest}>
        {({ items, next }) => (
          <>
            {items.length === 0 && (
              <p class="muted">{next ? "Nothing lately." : `Nothing has happened yet. ${NOTHING_YET}`}</p>
            )}
            <ol>
              {items.map((row) => (
                <li key={row.seq}>
                  <LedgerEntry row={row} />
                </li>
              ))}
            </ol>
          </>
        )}
      </Loaded>
    </section>
  );
}
