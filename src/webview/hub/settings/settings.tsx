import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import * as z from "zod/mini";
import { PERMISSION_LOOKS } from "../../../extension/looks";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useAction } from "../../link/use-action";
import { useKept } from "../../link/use-kept";
import { useResource } from "../../link/use-resource";
import { Loaded } from "../../parts/loaded";
import { ErrorNotice } from "../../parts/notice";
import { REPLIES } from "../fleet/fleet-defaults";
import { FleetSwitches } from "../fleet/fleet-switches";
import { Budgets } from "./budgets";
import { McpServers } from "./mcp-servers";
import { ModelChoice } from "./model-choice";
import { Plans } from "./plans";
import { ProtectedPaths } from "./protected-paths";
import { AgentRemoval } from "./removal";
import { SkillList } from "./skills";
import { WakesUp } from "./wakes-up";
import { WatchedSessions } from "./watched-sessions";

const settingName = z.enum([
  "name",
  "purpose",
  "job",
  "replies",
  "backend",
  "model",
  "workspace",
  "permissions",
  "visibility",
]);
const permissions = z.enum(["ask", "worktree", "all"]);
type SettingName = z.infer<typeof settingName>;

const JOB = {
  overseer: { help: "It replaces the stock job, and never the safety rules.", placeholder: "The stock job" },
  agent: {
    help: "Its instructions in full. A change starts a fresh conversation.",
    placeholder: "The same as its purpose",
  },
};

// Only what was edited is kept and sent, so a change made elsewhere to another setting is not undone.
const unsaved = z.partialRecord(settingName, z.string());

export function AgentSettings({ agent }: { agent: Agent }) {
  const fleet = useResource(() => call("settings.get", {}), ["settings"]);
  const [edits, updateEdits] = useKept(`settings:${agent.id}`, unsaved, {});
  const [wasSaved, setWasSaved] = useState(false);
  const { run, error } = useAction();

  const stored = (name: SettingName) => (name === "name" ? agent.isNamed && agent.name : agent.settings[name]) || "";
  const shown = (name: SettingName) => edits[name] ?? stored(name);
  const changed = settingName.options.filter((name) => shown(name) !== stored(name));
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
    await call("agents.set", { agent: agent.id, ...change });
    // Whatever was typed in the meantime stays.
    updateEdits((current) =>
      Object.fromEntries(Object.entries(current).filter(([name, value]) => value !== edits[name as SettingName])),
    );
    setWasSaved(true);
  }

  async function takeAutoTitle() {
    await call("agents.set", { agent: agent.id, name: null });
    updateEdits(({ name: _typed, ...others }) => others);
  }

  return (
    <div class="page-body settings">
      <Loaded resource={fleet}>
        {({ settings, backends }) => (
          <>
            {agent.scope !== "global" && (
              <>
                <Setting name="name" label="Name" help="Leave it empty to have it titled after its purpose.">
                  <div class="row">
                    <input type="text" placeholder={agent.isNamed ? "" : agent.name} {...field("name")} />
                    {agent.isNamed && (
                      <Button look="secondary" onPress={() => run(takeAutoTitle)}>
                        Use the auto title
                      </Button>
                    )}
                  </div>
                </Setting>
                <Setting name="purpose" label="Purpose" help="What it is for, in a sentence.">
                  <textarea rows={1} {...field("purpose")} />
                </Setting>
              </>
            )}
            <Setting name="job" label="Job" help={JOB[agent.kind].help}>
              <textarea placeholder={JOB[agent.kind].placeholder} {...field("job")} />
            </Setting>
            {agent.kind === "overseer" && (
              <Setting
                name="replies"
                label="Answers"
                help="A suggested answer shows on the card, and one click sends it."
              >
                <select {...field("replies")}>
                  <option value="">Default ({REPLIES[settings.replies]})</option>
                  <option value="answer">{REPLIES.answer}</option>
                  <option value="suggest">{REPLIES.suggest}</option>
                </select>
              </Setting>
            )}
            {agent.kind === "agent" && (
              <>
                <Setting name="workspace" label="Workspace" help="The folder that it works in, such as ~/code/app.">
                  <input type="text" placeholder={settings.workspace ?? "Its own folder"} {...field("workspace")} />
                </Setting>
                <Setting
                  name="permissions"
                  label="Permissions"
                  help={
                    PERMISSION_LOOKS[permissions.safeParse(shown("permissions")).data ?? settings.permissions].detail
                  }
                >
                  <select {...field("permissions")}>
                    <option value="">Default ({PERMISSION_LOOKS[settings.permissions].label})</option>
                    {permissions.options.map((each) => (
                      <option key={each} value={each}>
                        {PERMISSION_LOOKS[each].label}
                      </option>
                    ))}
                  </select>
                </Setting>
                <Setting name="visibility" label="Visibility" help="No other agent or overseer sees a private one.">
                  <select {...field("visibility")}>
                    <option value="">Default ({settings.visibility})</option>
                    <option value="public">public</option>
                    <option value="private">private</option>
                  </select>
                </Setting>
              </>
            )}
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
      {agent.kind === "overseer" && <WatchedSessions agent={agent} />}
      {agent.kind === "overseer" && <WakesUp agent={agent} />}
      {agent.kind === "agent" && <Plans agent={agent} />}
      {agent.kind === "agent" && <SkillList agent={agent} />}
      {agent.kind === "agent" && <ProtectedPaths agent={agent} />}
      {agent.kind === "agent" && <McpServers agent={agent} />}
      <Budgets agent={agent} />
      {agent.scope === "global" && <FleetSwitches />}
      <AgentRemoval agent={agent} />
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
