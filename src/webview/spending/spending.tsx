import "./spending.css";
import { useState } from "preact/hooks";
import { Segments } from "../kit/filters";
import { call } from "../link/bridge";
import { useTick } from "../link/use-paced";
import { useResource } from "../link/use-resource";
import { Loaded } from "../parts/loaded";
import { DayChart } from "./day-chart";
import { type Budget, type History, NOTHING, sumOf, UNITS, type Unit, usedText } from "./measures";
import { Meter } from "./meter";

const PERIODS = [
  { value: "7", label: "7 days" },
  { value: "30", label: "30 days" },
];
const NAMES = Object.fromEntries(UNITS.map(({ value, label }) => [value, label]));

/** Spending against the budgets: one agent's, by its name, or else the fleet's. Put it in a body that scrolls. */
export function Spending({ agent }: { agent?: string }) {
  return <Charts key={agent} agent={agent} />;
}

function Charts({ agent }: { agent: string | undefined }) {
  const [days, setDays] = useState("7");
  const [unit, setUnit] = useState<Unit>("dollars");
  const fetch = () => call("spend.history", { agent, days: Number(days) });
  const history = useResource(fetch, ["usage", "agents", "settings"], `${days} ${useTick()}`);
  const choices = (
    <div class="row">
      <Segments label="Measure" options={UNITS} value={unit} onChange={setUnit} />
      <Segments label="Period" options={PERIODS} value={days} onChange={setDays} />
    </div>
  );
  return (
    <section class="spending" aria-label="Spending">
      <Loaded resource={history}>
        {(value) => {
          const own = agent === undefined ? undefined : value.budgets[0];
          return (
            <>
              {own ? <Today budget={own} /> : <FleetToday {...value} />}
              {choices}
              {own ? (
                <BudgetCharts budget={own} days={value.days} unit={unit} />
              ) : (
                <Fleet history={value} unit={unit} />
              )}
              <p class="muted small">
                This covers agents and their workers, not sessions in terminals. Tokens leave out cached input. Limits
                are shown as they are set now, and start afresh at midnight.
              </p>
            </>
          );
        }}
      </Loaded>
    </section>
  );
}

function FleetToday({ total }: History) {
  return (
    <div class="spending-today">
      {UNITS.map(({ value, label }) => (
        <p key={value} class="surface">
          <span class="muted small">{label} today</span>{" "}
          <span class="figure">{usedText(total.at(-1) ?? NOTHING, value)}</span>
        </p>
      ))}
    </div>
  );
}

function Today({ budget: { name, peers, used, caps, ceiling } }: { budget: Budget }) {
  return (
    <div class="stack">
      <div class="spending-today">
        {UNITS.map(({ value, label }) => (
          <Meter key={value} label={`${label} today`} used={used.at(-1) ?? NOTHING} unit={value} cap={caps[value]} />
        ))}
      </div>
      {ceiling && (
        <Meter
          label="Ceiling, shared with its crews"
          used={ceiling.used.at(-1) ?? NOTHING}
          unit="dollars"
          cap={ceiling.dollars}
        />
      )}
      {peers.length > 0 && <p class="muted small">{`${name} shares this budget with ${peers.join(", ")}.`}</p>}
    </div>
  );
}

function BudgetCharts({ budget: { used, caps, ceiling }, days, unit }: { budget: Budget; days: number[]; unit: Unit }) {
  return (
    <>
      <DayChart
        title={`${NAMES[unit]} per day`}
        {...{ days, used, unit }}
        limit={{ name: "Budget", amount: caps[unit] }}
      />
      {ceiling && unit === "dollars" && (
        <DayChart
          title="Cost per day, with its crews"
          {...{ days, unit }}
          used={ceiling.used}
          limit={{ name: "Ceiling", amount: ceiling.dollars }}
        />
      )}
    </>
  );
}

function Fleet({ history: { days, total, budgets }, unit }: { history: History; unit: Unit }) {
  const inUse = budgets.filter(({ switchedOn, used }) => switchedOn || sumOf(used).turns > 0);
  const amount = inUse.reduce((sum, { caps }) => sum + caps[unit], 0);
  return (
    <>
      <DayChart
        title={`${NAMES[unit]} per day`}
        {...{ days, unit }}
        used={total}
        limit={amount > 0 ? { name: "The budgets together", amount } : undefined}
      />
      {inUse.length === 0 && <p class="muted">No agent is switched on, and none has taken a turn in these days.</p>}
      {inUse.map((budget) => (
        <AgentSpending key={budget.id} {...{ budget, days, unit }} />
      ))}
    </>
  );
}

function AgentSpending({ budget, days, unit }: { budget: Budget; days: number[]; unit: Unit }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <section class="stack spending-agent" aria-label={budget.name}>
      <p class="meter-words">
        <strong>{budget.name}</strong>{" "}
        <button type="button" class="link-button small" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {`${NAMES[unit]} in ${days.length} days: ${usedText(sumOf(budget.used), unit)}`}
        </button>
      </p>
      <Today budget={budget} />
      {isOpen && <BudgetCharts {...{ budget, days, unit }} />}
    </section>
  );
}
