import type { CrewView } from "../../../overseer/crews/view";
import { Button } from "../../kit/controls";
import { request } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { Facts } from "../../parts/facts";
import { Icon } from "../../parts/icon";

const compact = new Intl.NumberFormat("en", { notation: "compact" });
const time = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const STATES = {
  waiting: { label: "Waiting to start", icon: "clock" },
  building: { label: "Being built", icon: "tools" },
  auditing: { label: "Being audited", icon: "beaker" },
  reviewing: { label: "Being reviewed", icon: "eye" },
  stuck: { label: "Stuck", icon: "error", color: "errorForeground" },
  verified: { label: "Verified", icon: "pass", color: "testing.iconPassed" },
} as const;

/** A backend that reports no cost shows only its tokens. */
export function usedText({ dollars, tokens }: { dollars: number; tokens: number }): string {
  return `${dollars > 0 ? `$${dollars.toFixed(2)} and ` : ""}${compact.format(tokens).replace("K", "k")} tokens`;
}

export function Domains({ crew: { domains } }: { crew: CrewView }) {
  const { run } = useAction();
  if (domains.length === 0) return null;
  return (
    <section class="stack" aria-labelledby="crew-domains">
      <h2 id="crew-domains">Domains</h2>
      {domains.map(({ name, state, backend, sessionId, status, rounds, allowedFiles, evidence, spent }) => (
        <div key={name} class="domain">
          <Icon {...STATES[state]} />
          <div>
            <p>
              <strong>{name}</strong> {STATES[state].label}
            </p>
            <Facts>
              <span>{backend}</span>
              <span>{rounds === 1 ? "1 round" : `${rounds} rounds`}</span>
              <span>{usedText(spent)}</span>
              <span>{(evidence?.files ?? allowedFiles).slice(0, 12).join(", ")}</span>
            </Facts>
            {status && (state === "stuck" ? <pre>{status}</pre> : <p class="written">{status}</p>)}
            {evidence?.commands.map(({ command }) => (
              <p key={command}>
                <code>{command}</code> passed.
              </p>
            ))}
            {evidence && <p class="written">Reviewer: {evidence.review}</p>}
          </div>
          {sessionId && (
            <Button
              look="quiet"
              onPress={() => run(() => request({ type: "open", kind: "board", focus: { session: sessionId } }))}
            >
              Show worker
            </Button>
          )}
        </div>
      ))}
    </section>
  );
}

export function Tasks({ crew }: { crew: CrewView }) {
  const tasks = crew.tasks.filter(({ kind }) => kind !== "domain");
  const titleOf = (id: string) => crew.tasks.find((task) => task.id === id)?.title ?? id;
  if (tasks.length === 0) return null;
  return (
    <section class="stack" aria-labelledby="crew-tasks">
      <h2 id="crew-tasks">Tasks</h2>
      {tasks.map(({ id, title, status, ownerName, dueAt, isOverdue, waitsFor, proof, reason }) => (
        <div key={id}>
          <p class="written">{title}</p>
          <Facts>
            {isOverdue ? <strong>overdue</strong> : <span>{status}</span>}
            <span>{ownerName}</span>
            {dueAt !== null && status === "open" && <span>due {time.format(dueAt)}</span>}
            {waitsFor.length > 0 && <span>waits for {waitsFor.map(titleOf).join(", ")}</span>}
          </Facts>
          {(proof ?? reason) && <p class="written muted">{proof ?? reason}</p>}
        </div>
      ))}
    </section>
  );
}
