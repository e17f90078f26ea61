import "./workers.css";
import { useState } from "preact/hooks";
import { WORKER_LOOKS } from "../../../extension/looks";
import type { OutputOf } from "../../../overseer/api/operations";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { type Page, useListing } from "../../link/use-listing";
import { CommandButton } from "../../parts/command-button";
import { Age, Facts } from "../../parts/facts";
import { Icon } from "../../parts/icon";
import { Empty, Loaded } from "../../parts/loaded";
import { Markdown } from "../../parts/markdown";
import { Verdict } from "../../parts/verdict";
import { VirtualList } from "../../parts/virtual-list";
import { capitalised, counted, usedText } from "../../parts/words";
import { Transcript } from "../chat/transcript";
import { ContractTerms, Term } from "../pieces/terms";

type Worker = OutputOf<"workers.list">["items"][number];

// A job can quote text that was fenced as data for the model.
const FENCE_MARK = /`{3,}(data)? ?/g;

export function Workers({ agent }: { agent: Agent }) {
  const fetchPage = (page: Page<number>) => call("workers.list", { agent: agent.id, ...page });
  const workers = useListing(fetchPage, ["workers", "worktrees", "sessions", "usage"]);
  const empty = (
    <Empty icon="organization" title="No workers yet">
      Ask {agent.name} to split a job. Each worker gets a worktree and a contract, and its work is audited.
    </Empty>
  );
  return (
    <VirtualList
      label="Workers"
      items={workers.value ?? []}
      keyOf={({ id }) => id}
      rowHeight={200}
      gap={10}
      onNearEnd={workers.loadMore}
      header={
        <div class="workers-header">
          <Loaded resource={workers}>{(items) => items.length === 0 && empty}</Loaded>
        </div>
      }
    >
      {(worker) => <WorkerCard worker={worker} />}
    </VirtualList>
  );
}

function WorkerCard({ worker }: { worker: Worker }) {
  const [showsTranscript, setShowsTranscript] = useState(false);
  const { name, state, sessionId, job, status, result, audit, contract, rounds, branch, port, spent } = worker;
  const [look, argument, hasEnded] = [WORKER_LOOKS[state], { session: sessionId }, worker.endedAt !== null];
  return (
    <article class="surface hub-card" aria-label={name}>
      <header class="row">
        <Icon {...look} /> <h2>{name}</h2>
        <Facts>
          <span>{capitalised(look.label)}</span>
          <span>{[worker.type, "on", worker.backend, worker.model].filter(Boolean).join(" ")}</span>
          {rounds > 0 && <span>{counted(rounds, "round")}</span>}
          {port !== null && !hasEnded && <span>port {port}</span>}
          {spent.tokens + spent.dollars > 0 && <span>{usedText(spent)}</span>}
          <Age at={worker.endedAt ?? worker.createdAt} />
        </Facts>
      </header>
      <dl class="terms">
        <Term label="Job">{job.replace(FENCE_MARK, "")}</Term>
        <Term label="Now">{status}</Term>
        {contract && <ContractTerms {...contract} />}
        <Term label="Branch">{branch && <code>{branch}</code>}</Term>
        <Term label="Folder kept">{worker.whyKept}</Term>
      </dl>
      {audit && <Verdict verdict={audit.status} verdictDetail={audit.summary} />}
      {hasEnded && result && (state === "done" ? <Markdown text={result} /> : <pre>{result}</pre>)}
      <div class="row">
        <CommandButton look="secondary" command={{ name: "overseer.tellWorker", argument }}>
          {hasEnded ? "Follow up…" : "Tell…"}
        </CommandButton>
        {!hasEnded && (
          <CommandButton look="secondary" command={{ name: "overseer.stopWorker", argument }}>
            Stop
          </CommandButton>
        )}
        {worker.folder && contract && (
          <CommandButton look="quiet" command={{ name: "overseer.openWorkerFolder", argument }}>
            Open folder
          </CommandButton>
        )}
        <Button look="quiet" onPress={() => setShowsTranscript(!showsTranscript)}>
          {showsTranscript ? "Hide" : "Show"} transcript
        </Button>
      </div>
      {showsTranscript && <Transcript agent={{ name, sessionId }} />}
    </article>
  );
}
