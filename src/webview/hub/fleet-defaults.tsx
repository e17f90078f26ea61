import "./fleet-defaults.css";
import type { InputOf } from "../../overseer/api/operations";
import type { FleetSettings } from "../../overseer/settings/settings";
import { call } from "../link/bridge";
import { useAction } from "../link/use-action";
import { ErrorNotice } from "../parts/notice";
import { capText } from "./budgets";

export const REPLIES = { answer: "Answer for me", suggest: "Suggest answers" };

const COUNTS = [
  ["heartbeatMinutes", "Heartbeat, minutes"],
  ["reviewMinutes", "Review, minutes"],
  ["overseerRestartHours", "Fresh context, hours"],
  ["interruptBudget", "Notifications a day"],
] as const;
const CAPS = [
  ["budget", "Dollars a day"],
  ["tokens", "Tokens a day"],
  ["turns", "Turns a day"],
  ["ceiling", "Ceiling a day"],
] as const;

/** What an agent goes by unless it has a setting of its own. Each is saved as its box is left. */
export function FleetDefaults({ settings }: { settings: FleetSettings }) {
  const { run, error } = useAction();
  const boxes = [
    ...COUNTS.map(([key, label]) => ({ key, label, text: String(settings[key]) })),
    ...CAPS.map(([key, label]) => ({ key, label, text: capText(key, settings[key]) })),
  ];

  function save(key: InputOf<"settings.set">["key"], typed: string) {
    const text = typed.trim();
    run(async () => {
      if (!text && key !== "ceiling") throw new Error("Give a value. Only the ceiling can be left empty.");
      await call("settings.set", { key, value: /^\d+$/.test(text) ? Number(text) : text });
    });
  }

  return (
    <fieldset class="fleet-defaults">
      <legend>Defaults</legend>
      <p class="muted">For each agent that has no setting of its own. A change applies at once.</p>
      <div>
        {boxes.map(({ key, label, text }) => (
          <label key={`${key} ${text}`}>
            {label}
            <input
              class="field"
              type="text"
              placeholder={key === "ceiling" ? "Off" : ""}
              defaultValue={text}
              onChange={({ currentTarget }) => save(key, currentTarget.value)}
            />
          </label>
        ))}
        <label>
          Questions
          <select
            class="field"
            value={settings.replies}
            onChange={({ currentTarget }) => save("replies", currentTarget.value)}
          >
            <option value="answer">{REPLIES.answer}</option>
            <option value="suggest">{REPLIES.suggest}</option>
          </select>
        </label>
      </div>
      <ErrorNotice error={error} />
    </fieldset>
  );
}
