import type { Agent } from "../../link/fleet";
import { costText, dollars, whole } from "../../parts/words";
import { TextSetting } from "../form/setting";
import { textOf } from "../form/values";
import type { SectionProps } from "./agent-form";

function capsOf({ today, sharedTodayUsd, kind }: Agent) {
  const tokens = today.inputTokens + today.outputTokens;
  const own = [
    { name: "budget", label: "Dollars", used: today.costUsd, text: today.turns > 0 ? costText(today) : "$0" },
    { name: "tokens", label: "Uncached tokens", used: tokens, text: whole.format(tokens) },
    { name: "turns", label: "Turns", used: today.turns, text: whole.format(today.turns) },
  ] as const;
  const text = today.costUsd === null && today.turns > 0 && !sharedTodayUsd ? "cost unknown" : dollars(sharedTodayUsd);
  const shared = { name: "ceiling", label: "Ceiling", used: sharedTodayUsd, text } as const;
  return kind === "overseer" ? [...own, shared] : own;
}

export function Budgets({ agent, form, fleet }: SectionProps) {
  return (
    <>
      <p class="muted">
        Each is for a day. It pauses at the first one that it reaches, until midnight or until you raise it. Type
        amounts such as $20, 500k or 1.5M, or nothing for the fleet's default.
        {agent.kind === "overseer" && " The ceiling counts its crews too."}
      </p>
      <div class="setting-columns">
        {capsOf(agent).map(({ name, label, used, text }) => {
          const cap = agent.inForce[name];
          const isReached = cap !== null && used !== null && used >= cap;
          return (
            <div key={name} data-at-fault={isReached}>
              <TextSetting
                {...{ form, name, label }}
                help={isReached ? <strong>Today: {text} (reached)</strong> : `Today: ${text}`}
                placeholder={textOf(name, fleet[name]) || "Off"}
              />
            </div>
          );
        })}
      </div>
    </>
  );
}
