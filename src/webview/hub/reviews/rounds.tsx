import { useState } from "preact/hooks";
import type { OutputOf } from "../../../overseer/api/operations";
import { Badge, Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { Loaded } from "../../parts/loaded";
import { ErrorNotice } from "../../parts/notice";
import "./reviews.css";
import { Section } from "../pieces/section";
import { FindingRow } from "./finding";

type Round = OutputOf<"reviews.list">["items"][number];

const SHOWN_AT_FIRST = 3;
const STATUS = { waiting: "Waiting", running: "Running", done: "Done", failed: "Did not finish", skipped: "Skipped" };
const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The review rounds of a lead or an overseer. Any other agent has none, and no section. */
export function Rounds({ agent: { id: agent } }: { agent: Agent }) {
  const reviews = useResource(() => call("reviews.list", { agent }), ["reviews", "crew_tasks"]);
  const [showsAll, setShowsAll] = useState(false);
  const { run, error } = useAction();
  const { value } = reviews;
  if (!value?.nextLens) return <Loaded resource={reviews}>{() => null}</Loaded>;
  const { items, nextLens } = value;
  const isUnderWay = items[0]?.endedAt === null;
  const hasOpenFinding = ({ findings }: Round) => findings.some(({ task }) => task?.status === "open");
  const shown = items.filter((round, index) => showsAll || index < SHOWN_AT_FIRST || hasOpenFinding(round));
  const reviewNow = (
    <Button look="secondary" isDisabled={isUnderWay} onPress={() => run(() => call("reviews.start", { agent }))}>
      Review now
    </Button>
  );
  return (
    <Section title="Review rounds" actions={reviewNow}>
      {!isUnderWay && <p class="muted">An independent reviewer reads its record. Next lens: {nextLens}.</p>}
      <ErrorNotice error={error ?? reviews.error} />
      <ul class="second-looks">
        {shown.map((round) => (
          <RoundRow key={round.id} round={round} />
        ))}
      </ul>
      {shown.length < items.length && (
        <div class="row">
          <Button look="quiet" onPress={() => setShowsAll(true)}>
            Show {items.length - shown.length} earlier
          </Button>
        </div>
      )}
    </Section>
  );
}

function RoundRow({ round }: { round: Round }) {
  const { lens, status, reason, summary, backend, model, createdAt, findings } = round;
  return (
    <li class="surface">
      <div class="row">
        <strong>{lens}</strong>
        <Badge>{STATUS[status]}</Badge>
        <span class="muted">{[dayAndTime.format(createdAt), backend, model].filter(Boolean).join(" · ")}</span>
      </div>
      {(reason || summary) && <p class="written muted">{[reason, summary].filter(Boolean).join(" ")}</p>}
      {findings.map((finding) => (
        <FindingRow key={finding.title} finding={finding} />
      ))}
    </li>
  );
}
