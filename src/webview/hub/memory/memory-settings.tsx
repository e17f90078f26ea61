import { useContext, useState } from "preact/hooks";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import { useAgents } from "../../link/fleet";
import { useFleetSettings } from "../fleet/use-fleet-settings";
import { ModelChoice } from "../form/model-choice";
import { Setting, Toggle } from "../form/setting";
import { ActionButton } from "../pieces/action-button";
import { Section } from "../pieces/section";
import { Go } from "../place";

export function FleetMemoryButton() {
  const go = useContext(Go);
  return (
    <Button look="secondary" onPress={() => go({ page: "fleet", tab: "Settings" }, "Memory")}>
      Open fleet settings
    </Button>
  );
}

export function MemorySettings({ agent, isOn }: { agent: string; isOn: boolean }) {
  const fleet = useFleetSettings().value?.settings;
  // Folded away at first, since listing a backend's models starts its program.
  const [isOpen, setIsOpen] = useState(false);
  if (!fleet?.memory) return null;
  return (
    <Section title="How it remembers">
      <Toggle label="Remember for this agent" isOn={isOn} set={(memory) => call("agents.set", { agent, memory })} />
      {isOn && fleet.reflect && (
        <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
          <summary>Scribe settings</summary>
          {isOpen && <Scribe agent={agent} />}
        </details>
      )}
      {isOn && !fleet.reflect && (
        <div class="row">
          <span class="muted">Scribes are off for all agents.</span>
          <FleetMemoryButton />
        </div>
      )}
    </Section>
  );
}

function Scribe({ agent }: { agent: string }) {
  const view = useAgents().value?.items.find(({ id }) => id === agent);
  const [typed, setTyped] = useState<string>();
  if (!view) return null;
  const stored = view.settings.reflectModel ?? "";
  const value = typed ?? stored;

  async function save() {
    await call("agents.set", { agent, reflectModel: value.trim() || null });
    setTyped(value.trim());
  }
  return (
    <div class="stack">
      <Toggle
        label="Have a scribe read its conversation"
        isOn={view.settings.reflect !== false}
        set={(reflect) => call("agents.set", { agent, reflect })}
      />
      <Setting
        name="reflectModel"
        label="The scribe's model"
        help="A cheap one will do. By default it is the agent's own. It spends at most a tenth of the budget."
      >
        <ModelChoice
          key={view.backend}
          backend={view.backend}
          field={{ id: "reflectModel", class: "field", value, onInput: (event) => setTyped(event.currentTarget.value) }}
        />
      </Setting>
      <div class="row">
        <ActionButton look="secondary" isDisabled={value === stored} action={save}>
          Use this model
        </ActionButton>
      </div>
    </div>
  );
}
