import { Checkbox } from "../kit/controls";
import { call } from "../link/bridge";
import { useAction } from "../link/use-action";
import { useResource } from "../link/use-resource";
import { CommandButton } from "../parts/command-button";
import { ErrorNotice } from "../parts/notice";

const SWITCHES = [
  { key: "handOff", label: "Hand questions and finished turns to overseers before me" },
  { key: "overseerPerProject", label: "Run an overseer for every project, each paid for by itself" },
] as const;

/** The fleet's settings that decide who watches what. */
export function FleetSwitches() {
  const settings = useResource(() => call("settings.get", {}), ["settings"]).value?.settings;
  const { run, error } = useAction();
  if (!settings) return null;
  return (
    <section class="setting" aria-labelledby="fleet-switches">
      <h2 id="fleet-switches">All overseers</h2>
      {SWITCHES.map(({ key, label }) => (
        <Checkbox
          key={key}
          label={label}
          isChecked={settings[key]}
          onChange={(value) => run(() => call("settings.set", { key, value }))}
        />
      ))}
      <ErrorNotice error={error} />
      <div class="row">
        <CommandButton look="secondary" command={{ name: "overseer.leaveOutProjects" }}>
          Leave projects out…
        </CommandButton>
        <span class="muted">Left out: {settings.leftOutProjects.join(", ") || "none"}</span>
      </div>
    </section>
  );
}
