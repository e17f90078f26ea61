import "./budgets.css";
import { useState } from "preact/hooks";
import * as z from "zod/mini";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useKept } from "../../link/use-kept";
import { ErrorNotice } from "../../parts/notice";
import { costText, dollars, whole } from "../agent/usage-today";

const capName = z.enum(["budget", "tokens", "turns", "ceiling"]);
type CapName = z.infer<typeof capName>;
const unsaved = z.partialRecord(capName, z.string());

export function capText(name: CapName, cap: number | null): string {
  if (cap === null) return "";
  if (name === "tokens" || name === "turns") return whole.format(cap);
  return `$${cap}`.replace(/\.\d$/, "$&0");
}

function rowsOf({ today, sharedTodayUsd, kind }: Agent) {
  const tokens = today.inputTokens + today.outputTokens;
  const rows: { name: CapName; label: string; used: number | null; text: string }[] = [
    { name: "budget", label: "Dollars", used: today.costUsd, text: costText(today) },
    { name: "tokens", label: "Uncached tokens", used: tokens, text: whole.format(tokens) },
    { name: "turns", label: "Turns", used: today.turns, text: whole.format(today.turns) },
  ];
  const isUnknown = today.costUsd === null && sharedTodayUsd === 0;
  const shared = isUnknown
    ? { used: null, text: "cost unknown" }
    : { used: sharedTodayUsd, text: dollars(sharedTodayUsd) };
  return kind === "overseer"
    ? [...rows, { name: "ceiling" as const, label: "Ceiling, with its crews", ...shared }]
    : rows;
}

export function focusBudgets(): void {
  document.querySelector(".budgets")?.scrollIntoView();
  document.querySelector<HTMLElement>(".budget:has(.reached) input")?.focus();
}

export function Budgets({ agent }: { agent: Agent }) {
  const [edits, updateEdits] = useKept(`budgets:${agent.id}`, unsaved, {});
  const [wasSaved, setWasSaved] = useState(false);
  const { run, error } = useAction();
  const saved = (name: CapName) => capText(name, agent.settings[name]);
  const changed = capName.options.filter((name) => (edits[name] ?? saved(name)) !== saved(name));

  async function save() {
    const change = Object.fromEntries(changed.map((name) => [name, edits[name]?.trim() || null]));
    await call("agents.set", { agent: agent.id, ...change });
    // Whatever was typed in the meantime stays.
    updateEdits((now) =>
      Object.fromEntries(Object.entries(now).filter(([name, text]) => text !== edits[name as CapName])),
    );
    setWasSaved(true);
  }

  return (
    <section class="budgets stack" aria-labelledby="budgets-title">
      <h2 id="budgets-title">Daily budgets</h2>
      <p class="muted">
        It pauses at the first one that it reaches, until midnight or until you raise it. Type amounts such as $20, 500k
        or 1.5M, or nothing for the default.
      </p>
      {rowsOf(agent).map(({ name, label, used, text }) => {
        const cap = agent.inForce[name];
        const isReached = cap !== null && used !== null && used >= cap;
        return (
          <div key={name} class="budget">
            <label for={`cap-${name}`}>{label}</label>
            <input
              id={`cap-${name}`}
              type="text"
              class="field"
              aria-describedby={`used-${name}`}
              placeholder={agent.settings[name] === null ? capText(name, cap) || "Off" : "Default"}
              value={edits[name] ?? saved(name)}
              onInput={({ currentTarget: { value } }) => {
                setWasSaved(false);
                updateEdits((now) => ({ ...now, [name]: value }));
              }}
              onKeyDown={({ key }) => key === "Enter" && changed.length > 0 && run(save)}
            />
            <span id={`used-${name}`} class={isReached ? "reached" : "muted"}>
              Today: {text}
              {isReached && " (reached)"}
            </span>
          </div>
        );
      })}
      <ErrorNotice error={error} />
      <div class="row">
        <Button isDisabled={changed.length === 0} onPress={() => run(save)}>
          Set budgets
        </Button>
        <span class="muted" aria-live="polite">
          {wasSaved && "In force."}
        </span>
      </div>
    </section>
  );
}
