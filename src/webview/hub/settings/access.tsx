import { call } from "../../link/bridge";
import { PermissionsSetting, VisibilitySetting, WorkerTypes } from "../form/access-settings";
import { TextSetting } from "../form/setting";
import type { SectionProps } from "./agent-form";

/** Where an agent works, what it may do there, and which workers it may start. */
export function Access(props: SectionProps) {
  const { id: agent, kind, inForce } = props.agent;
  const allowed = inForce.workerTypes ?? [];
  return (
    <>
      {kind === "agent" && <Workplace {...props} />}
      <WorkerTypes
        legend="Workers that it may start"
        allowed={allowed}
        set={(workerTypes) => call("agents.set", { agent, workerTypes })}
      />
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
      <PermissionsSetting form={form} name="permissions" usual={fleet.permissions} />
      <TextSetting
        form={form}
        name="protect"
        label="Protected paths"
        help={`One to a line. They are read-only for this agent and all that it runs, and your credential is hidden from it. ${ofFleet}`}
        placeholder="~/Documents"
        rows={1}
      />
      <VisibilitySetting form={form} name="visibility" usual={fleet.visibility} />
    </>
  );
}
