import "./workers.css";
import { useState } from "preact/hooks";
import { WORKER_LOOKS } from "../../../extension/looks";
import type { OutputOf } from "../../../overseer/api/operations";
import { Button } from "../../kit/controls";
import { Switch } from "../../kit/fields";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { type Page, useListing } from "../../link/use-listing";
import { CommandButton } from "../../parts/command-button";
import { Age, Facts } from "../../parts/facts";
import { Icon } from "../../parts/icon";
import { Loaded } from "../../parts/loaded";
import { Markdown } from "../../parts/markdown";
import { ErrorNotice } from "../../parts/notice";
import { Verdict } from "../../parts/verdict";
import { Transcript } from "../chat/transcript";

type Worker = OutputOf<"workers.list">["items"][number];
type WorkerType = NonNullable<Agent["settings"]["workerTypes"]>[number];

const TYPES: Partial<Record<WorkerType, string>> = {
  builder: "Builders, which each change a worktree of their own",
  reviewer: "Reviewers, which only read",
};

export function Workers({ agent }: { agent: Agent }) {
  const fetchPage = (page: Page<number>) => call("workers.list", { agent: agent.id, ...page });
  const workers = useListing(fetchPage, ["workers", "worktrees", "sessions", "usage"]);
  return (
    <div class="page-body stack workers">
      <Loaded resource={workers}>
        {(items) =>
          items.length === 0 ? (
            <p class="muted">It has started no workers. Ask it to split a job between some.</p>
          ) : (
            items.map((worker) => <WorkerCard key={worker.id} worker={worker} />)
          )
        }
      </Loaded>
      {workers.loadMore && (
        <Button look="quiet" onPress={workers.loadMore}>
          Show older
        </Button>
      )}
      <AllowedTypes agent={agent} />
    </div>
  );
}

function WorkerCard({ worker }: { worker: Worker }) {
  const [showsTranscript, setShowsTranscript] = useState(false);
  const { name, state, sessionId, job, status, result, audit, contract, rounds, branch, port, spent } = worker;
  const [look, argument, hasEnded] = [WORKER_LOOKS[state], { session: sessionId }, worker.endedAt !== null];
  return (
    <article class="worker" aria-label={name}>
      <div class="row">
        <Icon {...look} /> <strong>{name}</strong> <span>{look.label}</span>
      </div>
      <Facts>
        <span>{[worker.type, "on", worker.backend, worker.model].filter(Boolean).join(" ")}</span>
        {rounds > 0 && <span>{rounds === 1 ? "1 round" : `${rounds} rounds`}</span>}
        {port !== null && !hasEnded && <span>port {port}</span>}
        {spent.dollars > 0 && <span>${spent.dollars.toFixed(2)}</span>}
        <Age at={worker.endedAt ?? worker.createdAt} />
      </Facts>
      <p class="written">{job}</p>
      <dl>
        <Term label="Now" text={status} />
        <Term label="May change" text={contract && (contract.allowedFiles?.join(", ") || "any file")} isCode />
        <Term label="Must pass" text={contract?.verify?.join("\n")} isCode />
        <Term label="Branch" text={branch} isCode />
        <Term label="Folder kept" text={worker.whyKept} />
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

function Term({ label, text, isCode }: { label: string; text: string | null | undefined; isCode?: boolean }) {
  if (!text) return null;
  return (
    <>
      <dt class="muted">{label}</dt>
      <dd class="written">{isCode ? <code>{text}</code> : text}</dd>
    </>
  );
}

function AllowedTypes({ agent }: { agent: Agent }) {
  const { run, error } = useAction();
  const allowed = agent.inForce.workerTypes ?? [];
  function toggle(type: WorkerType) {
    const workerTypes = allowed.includes(type) ? allowed.filter((each) => each !== type) : [...allowed, type];
    run(() => call("agents.set", { agent: agent.id, workerTypes }));
  }
  return (
    <section class="agent-section" aria-labelledby="worker-types">
      <h2 id="worker-types">What it may start</h2>
      {(Object.entries(TYPES) as [WorkerType, string][]).map(([type, label]) => (
        <div class="row" key={type}>
          <Switch label={label} isOn={allowed.includes(type)} onPress={() => toggle(type)} />
          {label}
        </div>
      ))}
      <ErrorNotice error={error} />
    </section>
  );
}
