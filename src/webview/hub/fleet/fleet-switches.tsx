import { useState } from "preact/hooks";
import { Button, Checkbox } from "../../kit/controls";
import { call } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { CommandButton } from "../../parts/command-button";
import { ErrorNotice, Notice } from "../../parts/notice";
import { FleetDefaults } from "./fleet-defaults";

const SWITCHES = [
  { key: "handOff", label: "Hand questions and finished turns to overseers before me" },
  { key: "collisionWarnings", label: "Warn me when sessions change the same files" },
  { key: "memory", label: "Keep a memory for every agent and project" },
  { key: "reflect", label: "Have scribes turn conversations into memory" },
] as const;

/** The fleet's settings that decide who watches what. */
export function FleetSwitches() {
  const { settings, backends = [] } = useResource(() => call("settings.get", {}), ["settings"]).value ?? {};
  const { run, error } = useAction();
  const [disclosure, setDisclosure] = useState<string>();
  if (!settings) return null;

  async function setPerProject(value: boolean) {
    await call("settings.set", { key: "overseerPerProject", value });
    setDisclosure(undefined);
  }
  // This is the first switch-on of each overseer that it starts, so the person first reads what they will send.
  const review = async () => setDisclosure((await call("overseers.disclosure", {})).text);
  const confirmation = (
    <>
      <Button onPress={() => run(() => setPerProject(true))}>Switch them on</Button>
      <Button look="secondary" onPress={() => setDisclosure(undefined)}>
        Cancel
      </Button>
    </>
  );
  return (
    <section class="setting fleet-switches" aria-labelledby="fleet-switches">
      <h2 id="fleet-switches">All overseers</h2>
      {SWITCHES.map(({ key, label }) => (
        <Checkbox
          key={key}
          label={label}
          isChecked={settings[key]}
          onChange={(value) => run(() => call("settings.set", { key, value }))}
        />
      ))}
      <Checkbox
        label="Run an overseer for every project, each paid for by itself"
        isChecked={settings.overseerPerProject || disclosure !== undefined}
        onChange={(isOn) => run(isOn ? review : () => setPerProject(false))}
      />
      {disclosure && (
        <Notice tone="info" actions={confirmation}>
          <span class="disclosure">{disclosure}</span>
        </Notice>
      )}
      <ErrorNotice error={error} />
      <div class="row">
        <CommandButton look="secondary" command={{ name: "overseer.leaveOutProjects" }}>
          Leave projects out…
        </CommandButton>
        <span class="muted">Left out: {settings.leftOutProjects.join(", ") || "none"}</span>
      </div>
      <FleetDefaults settings={settings} backends={backends} />
    </section>
  );
}
