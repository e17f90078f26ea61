import type { CrewView } from "../../../overseer/crews/view";
import { compact, dollars, tokensText } from "../../parts/words";

/** A mission in four figures. */
export function Progress({ crew: { domains, tasks, spent, budget } }: { crew: CrewView }) {
  const verified = domains.filter(({ state }) => state === "verified").length;
  const open = tasks.filter(({ kind, status }) => kind === "task" && status === "open");
  const overdue = open.filter(({ isOverdue }) => isOverdue).length;
  const rejections = domains.flatMap(({ checks }) => checks).filter(({ kind }) => kind === "rejected").length;
  const isPriced = spent.dollars > 0 || spent.unpricedTurns === 0;
  const tokens = budget ? `${compact(spent.tokens)} of ${tokensText(budget.tokens)}` : tokensText(spent.tokens);
  return (
    <dl class="crew-figures">
      <Figure
        label="Parts verified"
        value={domains.length > 0 ? `${verified} of ${domains.length}` : "No plan yet"}
        note=""
      />
      <Figure
        label="Audit rounds"
        value={String(domains.reduce((sum, { rounds }) => sum + rounds, 0))}
        note={rejections > 0 ? `${rejections} rejected` : ""}
      />
      <Figure label="Open tasks" value={String(open.length)} note={overdue > 0 ? `${overdue} overdue` : ""} />
      <Figure
        label="Spent"
        value={isPriced ? `${dollars(spent.dollars)}${budget ? ` of ${dollars(budget.dollars)}` : ""}` : "Cost unknown"}
        note={tokens}
      />
    </dl>
  );
}

function Figure({ label, value, note }: { label: string; value: string; note: string }) {
  return (
    <div class="surface">
      <dt class="muted small">{label}</dt>
      <dd>
        <span class="figure">{value}</span> <span class="muted small">{note}</span>
      </dd>
    </div>
  );
}
