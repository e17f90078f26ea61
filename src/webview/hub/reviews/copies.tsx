import { useState } from "preact/hooks";
import { Badge, Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { ErrorNotice } from "../../parts/notice";
import { capitalised } from "../../parts/words";
import { Section } from "../pieces/section";

export function Copies({ agent: { id: agent, kind } }: { agent: Agent }) {
  const { value, error: loadError } = useResource(() => call("copies.list", { agent }), ["workers", "agents"]);
  const [job, setJob] = useState("");
  const { run, isBusy, error } = useAction();
  async function start() {
    await call("copies.create", { agent, job: job.trim() || undefined });
    setJob("");
  }
  return (
    <>
      <Section title="One-off copies">
        <p class="muted">A copy has its memory and conversation, only reads, and reports within 20 minutes.</p>
        <div class="row field-row">
          <input
            class="field"
            type="text"
            aria-label="The copy's job"
            placeholder="Its job, or else a fresh look"
            value={job}
            onInput={({ currentTarget }) => setJob(currentTarget.value)}
            onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && run(start)}
          />
          <Button look="secondary" isDisabled={isBusy} onPress={() => run(start)}>
            Start a copy
          </Button>
        </div>
        <ErrorNotice error={error ?? loadError} />
        <ul class="second-looks">
          {value?.items.map(({ id, job, state, result, backend, model }) => (
            <li key={id} class="surface">
              <details>
                <summary>
                  {job} <Badge>{capitalised(state)}</Badge>
                </summary>
                <p class="muted">{[backend, model].filter(Boolean).join(" · ")}</p>
                {result && <p class="written">{result}</p>}
              </details>
            </li>
          ))}
        </ul>
      </Section>
      {kind === "overseer" && value && <Peers agent={agent} {...value} />}
    </>
  );
}

function Peers({ agent, peers, paidBy }: { agent: string; peers: { name: string }[]; paidBy: string | null }) {
  const { run, isBusy, error } = useAction();
  return (
    <Section title="Standing peers">
      <p class="muted">
        {paidBy && `It is a peer itself, and spends from the budget of ${paidBy}. `}A peer is another overseer with its
        job and memory, on the same budget. Its peers: {peers.map(({ name }) => name).join(", ") || "none"}.
      </p>
      <div class="row">
        <Button
          look="secondary"
          isDisabled={isBusy}
          onPress={() => run(() => call("copies.create", { agent, kind: "standing-peer" }))}
        >
          Make a peer
        </Button>
      </div>
      <ErrorNotice error={error} />
    </Section>
  );
}
