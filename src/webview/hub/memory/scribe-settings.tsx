import { useState } from "preact/hooks";
import { Button, Checkbox } from "../../kit/controls";
import { call } from "../../link/bridge";
import { useAgents } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { ErrorNotice } from "../../parts/notice";
import { ModelChoice } from "../settings/model-choice";

/** Folded away at first, since listing a backend's models starts its program. */
export function ScribeSettings({ agent }: { agent: string }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>Scribe settings</summary>
      {isOpen && <Fields agent={agent} />}
    </details>
  );
}

function Fields({ agent }: { agent: string }) {
  const view = useAgents().value?.items.find(({ id, name }) => id === agent || name === agent);
  const isFleetOn = useResource(() => call("settings.get", {}), ["settings"]).value?.settings.reflect;
  const [typed, setTyped] = useState<string>();
  const { run, error } = useAction();
  if (!view) return null;
  if (isFleetOn === false)
    return <p class="muted">Scribes are off for all agents. The global overseer's settings have the switch.</p>;
  const stored = view.settings.reflectModel ?? "";
  const value = typed ?? stored;

  async function save() {
    await call("agents.set", { agent, reflectModel: value.trim() || null });
    setTyped(value.trim());
  }
  return (
    <div class="stack">
      <div class="row">
        <Checkbox
          label="Have a scribe read its conversation"
          isChecked={view.settings.reflect !== false}
          onChange={(reflect) => run(() => call("agents.set", { agent, reflect }))}
        />
      </div>
      <div class="setting">
        <label for="reflectModel">The scribe's model</label>
        <p class="muted">
          A cheap one will do. By default it is the agent's own. It spends at most a tenth of the budget.
        </p>
        <ModelChoice
          key={view.backend}
          backend={view.backend}
          field={{ id: "reflectModel", class: "field", value, onInput: (event) => setTyped(event.currentTarget.value) }}
        />
      </div>
      <div class="row">
        <Button look="secondary" isDisabled={value === stored} onPress={() => run(save)}>
          Use this model
        </Button>
      </div>
      <ErrorNotice error={error} />
    </div>
  );
}
