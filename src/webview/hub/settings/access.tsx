import { call } from "../../link/bridge";
import { PERMISSIONS, permissionHelp, VISIBILITIES, WORKER_TYPES, withOrWithout } from "../form/choices";
import { ChoiceSetting, TextSetting, Toggle } from "../form/setting";
import type { SectionProps } from "./agent-form";

/** Where an agent works, what it may do there, and which workers it may start. */
export function Access(props: SectionProps) {
  const { id: agent, kind, inForce } = props.agent;
  const allowed = inForce.workerTypes ?? [];
  return (
    <>
      {kind === "agent" && <Workplace {...props} />}
      <fieldset class="setting">
        <legend>Workers that it may start</legend>
        {WORKER_TYPES.map(([type, label]) => (
          <Toggle
            key={type}
            label={label}
            isOn={allowed.includes(type)}
            set={(isOn) => call("agents.set", { agent, workerTypes: withOrWithout(allowed, type, isOn) })}
          />
        ))}
      </fieldset>
    </>
  );
}

function Workplace({ form, fleet }: SectionProps) {
  const ofFleet =
    fleet.protect.length > 0 ? `Every agent also has ${fleet.protect.join(", ")}.` : "With none, it has no sandbox.";
  return (
    <>
      <TextSetting
        form={form}
        name="workspace"
        label="Workspace"
        help="The folder that it works in, such as ~/code/app."
        placeholder={fleet.workspace ?? "Its own folder"}
      />
      <ChoiceSetting
        form={form}
        name="permissions"
        label="Permissions"
        help={permissionHelp(form.shown("permissions") || fleet.permissions)}
        choices={PERMISSIONS}
        usual={fleet.permissions}
      />
      <TextSetting
        form={form}
        name="protect"
        label="Protected paths"
        help={`One to a line. They are read-only for this agent and all that it runs, and your credential is hidden from it. ${ofFleet}`}
        placeholder="~/Documents"
        rows={1}
      />
      <ChoiceSetting
        form={form}
        name="visibility"
        label="Visibility"
        help="No other agent or overseer sees a private one."
        choices={VISIBILITIES}
        usual={fleet.visibility}
      />
    </>
  );
}
