import { Checkbox } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { ErrorNotice } from "../../parts/notice";

const NUMBERS = [
  ["heartbeatMinutes", "Minutes between heartbeats"],
  ["reviewMinutes", "Minutes between reviews"],
  ["interruptBudget", "Notifications a day"],
] as const;

/** This overseer's own cadences and interrupt budget. Each is saved as its box is left. */
export function CheckInSettings({ agent, skipsWhenQuiet }: { agent: Agent; skipsWhenQuiet: boolean }) {
  const fleet = useResource(() => call("settings.get", {}), ["settings"]).value?.settings;
  const { run, error } = useAction();

  async function save(key: (typeof NUMBERS)[number][0], { value, validity }: HTMLInputElement) {
    // The box gives an empty value for what is no number, and that must not clear the setting.
    if (validity.badInput) throw new Error("Give a whole number, or leave the box empty.");
    await call("agents.set", { agent: agent.id, [key]: value === "" ? null : Number(value) });
  }

  return (
    <>
      <div class="check-in-settings">
        {NUMBERS.map(([key, label]) => (
          <label key={`${key} ${agent.settings[key]}`}>
            {label}
            <input
              class="field"
              type="number"
              min={0}
              placeholder={String(fleet?.[key] ?? "")}
              defaultValue={String(agent.settings[key] ?? "")}
              onChange={({ currentTarget }) => run(() => save(key, currentTarget))}
            />
          </label>
        ))}
      </div>
      <p class="muted">An empty box takes the fleet's setting, and 0 means never. A change applies at once.</p>
      <Checkbox
        label="Skip a check-in when nothing has happened"
        isChecked={skipsWhenQuiet}
        onChange={(skipQuietCheckIns) => run(() => call("agents.set", { agent: agent.id, skipQuietCheckIns }))}
      />
      <ErrorNotice error={error} />
    </>
  );
}
