import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import * as z from "zod/mini";
import { Button } from "../kit/controls";
import { call } from "../link/bridge";
import type { Agent } from "../link/fleet";
import { useAction } from "../link/use-action";
import { useKept } from "../link/use-kept";
import { useResource } from "../link/use-resource";
import { Loaded } from "../parts/loaded";
import { ErrorNotice } from "../parts/notice";
import { Budgets } from "./budgets";
import { ModelChoice } from "./model-choice";
import { WakesUp } from "./wakes-up";

const settingName = z.enum(["backend", "model", "job"]);
type SettingName = z.infer<typeof settingName>;

// Only what was edited is kept and sent, so a change made elsewhere to another setting is not undone.
const unsaved = z.partialRecord(settingName, z.string());

export function AgentSettings({ agent }: { agent: Agent }) {
  const fleet = useResource(() => call("settings.get", {}), ["settings"]);
  const [edits, updateEdits] = useKept(`settings:${agent.id}`, unsaved, {});
  const [wasSaved, setWasSaved] = useState(false);
  const { run, error } = useAction();

  const shown = (name: SettingName) => edits[name] ?? agent.settings[name] ?? "";
  const changed = settingName.options.filter((name) => shown(name) !== (agent.settings[name] ?? ""));
  const field = (name: SettingName) => ({
    id: name,
    class: "field",
    value: shown(name),
    "aria-describedby": `${name}-help`,
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) => {
      setWasSaved(false);
      // One backend's model means nothing to another.
      updateEdits((current) => ({ ...current, ...(name === "backend" && { model: "" }), [name]: value }));
    },
  });

  async function save() {
    const change = Object.fromEntries(changed.map((name) => [name, shown(name).trim() || null]));
    await call("agents.set", { agent: agent.name, ...change });
    // Whatever was typed in the meantime stays.
    updateEdits((current) =>
      Object.fromEntries(Object.entries(current).filter(([name, value]) => value !== edits[name as SettingName])),
    );
    setWasSaved(true);
  }

  return (
    <div class="page-body settings">
      <Loaded resource={fleet}>
        {({ settings, backends }) => (
          <>
            <Setting name="backend" label="Backend" help="The program that runs this agent.">
              <select {...field("backend")}>
                <option value="">Default ({settings.backend})</option>
                {[...new Set([...backends, shown("backend")])].filter(Boolean).map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </select>
            </Setting>
            <Setting name="model" label="Model" help="One of the models that the backend offers.">
              <ModelChoice
                key={shown("backend") || settings.backend}
                backend={shown("backend") || settings.backend}
                field={field("model")}
              />
            </Setting>
            <Setting name="job" label="Job" help="What it is asked to do. Leave it empty for the stock job.">
              <textarea placeholder="The stock job" {...field("job")} />
            </Setting>
            <ErrorNotice error={error} />
            <div class="row">
              <Button isDisabled={changed.length === 0} onPress={() => run(save)}>
                Save
              </Button>
              <Button look="secondary" isDisabled={changed.length === 0} onPress={() => updateEdits(() => ({}))}>
                Discard changes
              </Button>
              <span class="muted" role="status">
                {wasSaved && "Saved."}
              </span>
            </div>
          </>
        )}
      </Loaded>
      {agent.kind === "overseer" && <WakesUp agent={agent} />}
      <Budgets agent={agent} />
    </div>
  );
}

function Setting(props: { name: SettingName; label: string; help: string; children: ComponentChildren }) {
  return (
    <div class="setting">
      <label for={props.name}>{props.label}</label>
      <p id={`${props.name}-help`} class="muted">
        {props.help}
      </p>
      {props.children}
    </div>
  );
}
