import { PermissionsSetting, VisibilitySetting, WorkerTypes } from "../form/access-settings";
import { named } from "../form/choices";
import { ModelChoice } from "../form/model-choice";
import { ChoiceSetting, Setting, TextSetting } from "../form/setting";
import { type SectionProps, setFleet } from "./fleet-form";

export function CheckInDefaults({ form }: SectionProps) {
  return (
    <>
      <p class="muted">For each overseer that has no setting of its own. 0 is never.</p>
      <div class="setting-columns">
        <TextSetting form={form} name="heartbeatMinutes" label="Heartbeat, in minutes" help="A look around." />
        <TextSetting form={form} name="reviewMinutes" label="Review, in minutes" help="A wider look." />
        <TextSetting
          form={form}
          name="overseerRestartHours"
          label="Fresh context, in hours"
          help="It starts again from its notes."
        />
      </div>
    </>
  );
}

export function BudgetDefaults({ form }: SectionProps) {
  return (
    <>
      <p class="muted">What each agent may use in a day, unless it has a budget of its own.</p>
      <div class="setting-columns">
        <TextSetting form={form} name="budget" label="Dollars" help="Such as $20." />
        <TextSetting form={form} name="tokens" label="Uncached tokens" help="Such as 500k or 1.5M." />
        <TextSetting form={form} name="turns" label="Turns" help="Such as 200." />
        <TextSetting form={form} name="ceiling" label="Ceiling" help="With its crews." placeholder="Off" />
      </div>
    </>
  );
}

export function AgentDefaults({ form, fleet, backends }: SectionProps) {
  const backend = form.shown("backend");
  return (
    <>
      <ChoiceSetting
        form={form}
        name="backend"
        label="Backend"
        help="The program that runs each agent that has none of its own."
        choices={named(backends)}
      />
      <Setting name="model" label="Model" help="For the agents on that backend.">
        <ModelChoice key={backend} backend={backend} field={form.field("model")} />
      </Setting>
      <TextSetting
        form={form}
        name="workspace"
        label="Workspace"
        help="Where agents work, such as ~/code/app."
        placeholder="Its own folder"
      />
      <PermissionsSetting form={form} name="permissions" />
      <TextSetting
        form={form}
        name="protect"
        label="Protected paths"
        help="One to a line. They are read-only for every agent and all that it runs."
        placeholder="~/Documents"
        rows={1}
      />
      <VisibilitySetting form={form} name="visibility" />
      <WorkerTypes legend="Workers that agents may start" allowed={fleet.workerTypes} set={setFleet("workerTypes")} />
    </>
  );
}
