import type { CrewView } from "../../../overseer/crews/view";
import { request } from "../../link/bridge";
import { CommandButton } from "../../parts/command-button";
import { Age, Facts } from "../../parts/facts";
import { Icon, MUTED } from "../../parts/icon";
import { counted, usedText } from "../../parts/words";
import { ActionButton } from "../pieces/action-button";
import { Section } from "../pieces/section";
import { ContractTerms, Term } from "../pieces/terms";

type Domain = CrewView["domains"][number];

const SHOWN_FILES = 12;
const STATES = {
  waiting: { label: "Waiting to start", icon: "clock" },
  building: { label: "Being built", icon: "tools", color: "charts.blue" },
  auditing: { label: "Being audited", icon: "beaker", color: "charts.blue" },
  reviewing: { label: "Being reviewed", icon: "eye", color: "charts.blue" },
  stuck: { label: "Stuck", icon: "error", color: "errorForeground" },
  verified: { label: "Verified", icon: "verified", color: "charts.green" },
} as const;
const CHECKS = {
  passed: { label: "Audit passed", icon: "pass", color: "charts.green" },
  rejected: { label: "Audit rejected it", icon: "error", color: "errorForeground" },
  review: { label: "Review", icon: "eye", color: MUTED },
};

/** Each part of the plan, with its contract and each audit and review of it. */
export function Parts({ crew: { id, stage, domains, leftOut } }: { crew: CrewView }) {
  const rework = ["working", "stuck", "ready"].includes(stage) && (
    <CommandButton look="quiet" command={{ name: "overseer.reworkPart", argument: { agent: id } }}>
      Rework a part…
    </CommandButton>
  );
  return (
    <Section title="Parts and their contracts" actions={rework}>
      {domains.length === 0 && <p class="muted">They show here once you have approved the lead's plan.</p>}
      {domains.map((domain) => (
        <Part key={domain.name} domain={domain} />
      ))}
      {leftOut.length > 0 && <p class="muted">You left out: {leftOut.join(", ")}</p>}
    </Section>
  );
}

function Part({ domain }: { domain: Domain }) {
  const { name, job, state, backend, sessionId, status, rounds, evidence, checks, spent } = domain;
  const unlisted = (evidence?.fileCount ?? 0) - SHOWN_FILES;
  return (
    <article class="surface hub-card" aria-label={name}>
      <header class="row">
        <Icon {...STATES[state]} />
        <h3>{name}</h3>
        <Facts>
          <span>{STATES[state].label}</span>
          <span>{backend}</span>
          <span>{counted(rounds, "round")}</span>
          <span>{usedText(spent)}</span>
        </Facts>
        {sessionId && (
          <ActionButton
            look="quiet"
            action={() => request({ type: "open", kind: "board", focus: { session: sessionId } })}
          >
            Show worker
          </ActionButton>
        )}
      </header>
      {status && state === "stuck" && <pre>{status}</pre>}
      <dl class="terms">
        <Term label="Job">{job}</Term>
        <Term label="Now">{state !== "stuck" && status}</Term>
        <ContractTerms {...domain} />
        <Term label="Changed">
          {evidence && evidence.files.slice(0, SHOWN_FILES).join(", ") + (unlisted > 0 ? ` and ${unlisted} more` : "")}
        </Term>
        <Term label="Reviewer">{!checks.some(({ kind }) => kind === "review") && evidence?.review}</Term>
      </dl>
      {checks.length > 0 && (
        <ol class="hub-rows crew-checks" aria-label="Audit rounds and reviews">
          {checks.map(({ kind, text, at }, index) => (
            <li key={index}>
              <Icon {...CHECKS[kind]} />
              <p class="written">
                <strong>{CHECKS[kind].label}.</strong> {text}
              </p>
              <span class="muted">
                <Age at={at} />
              </span>
            </li>
          ))}
        </ol>
      )}
    </article>
  );
}
