import "./fleet-defaults.css";
import { PERMISSION_LOOKS } from "../../../extension/looks";
import type { InputOf } from "../../../overseer/api/operations";
import type { FleetSettings } from "../../../overseer/settings/settings";
import { call } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { ErrorNotice } from "../../parts/notice";
import { capText } from "../settings/budgets";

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
const EMPTY_MEANS: Record<string, string> = { ceiling: "Off", workspace: "Its own folder" };

/** What an agent goes by unless it has a setting of its own. Each is saved as its box is left. */
export function FleetDefaults({ settings, backends }: { settings: FleetSettings; backends: string[] }) {
  const { run, error } = useAction();
  const boxes = [
    ...COUNTS.map(([key, label]) => ({ key, label, text: String(settings[key]) })),
    ...CAPS.map(([key, label]) => ({ key, label, text: capText(key, settings[key]) })),
    { key: "workspace" as const, label: "Workspace", text: settings.workspace ?? "" },
  ];
  const asNamed = (values: string[]) => values.map((value) => [value, value]);
  const choices = [
    ["permissions", "Permissions", Object.entries(PERMISSION_LOOKS).map(([value, { label }]) => [value, label])],
    ["visibility", "Visibility", asNamed(["public", "private"])],
    ["backend", "Runs on", asNamed(backends)],
    ["replies", "Questions", Object.entries(REPLIES)],
  ] as const;

  function save(key: InputOf<"settings.set">["key"], typed: string) {
    const text = typed.trim();
    run(async () => {
      if (!text && !EMPTY_MEANS[key])
        throw new Error("Give a value. Only the ceiling and the workspace can be left empty.");
      await call("settings.set", { key, value: /^\d+$/.test(text) ? Number(text) : text || null });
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
              placeholder={EMPTY_MEANS[key]}
              defaultValue={text}
              onChange={({ currentTarget }) => save(key, currentTarget.value)}
            />
          </label>
        ))}
        {choices.map(([key, label, options]) => (
          <label key={key}>
            {label}
            <select
              class="field"
              value={settings[key]}
              onChange={({ currentTarget }) => save(key, currentTarget.value)}
            >
              {options.map(([value, text]) => (
                <option key={value} value={value}>
                  {text}
                </option>
              ))}
            </select>
          </label>
        ))}
      </div>
      <ErrorNotice error={error} />
    </fieldset>
  );
}
