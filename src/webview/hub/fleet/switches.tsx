import { CommandButton } from "../../parts/command-button";
import { withOrWithout } from "../form/choices";
import { TextSetting, Toggle } from "../form/setting";
import { type SectionProps, setFleet } from "./fleet-form";

export function Notifications({ fleet, form }: SectionProps) {
  return (
    <>
      <TextSetting
        form={form}
        name="interruptBudget"
        label="Notifications a day"
        help="For each overseer. Further cards arrive silently, unless they block an agent."
      />
      <Toggle
        label="Have the desktop tell me of a blocked agent when no window has the focus"
        isOn={fleet.systemNotifications}
        set={setFleet("systemNotifications")}
      />
      <div class="row">
        <CommandButton look="secondary" command={{ name: "overseer.setUpPaging" }}>
          Set up paging…
        </CommandButton>
        <span class="muted">{fleet.pagingCommand ? "Your command pages you too." : "Nothing pages you yet."}</span>
      </div>
    </>
  );
}

export function MemorySwitches({ fleet }: SectionProps) {
  return (
    <div class="setting">
      <Toggle label="Keep a memory for every agent and project" isOn={fleet.memory} set={setFleet("memory")} />
      <Toggle label="Have scribes turn conversations into memory" isOn={fleet.reflect} set={setFleet("reflect")} />
    </div>
  );
}

export function Reviews({ fleet, form, backends }: SectionProps) {
  return (
    <>
      <Toggle
        label="Run a round whenever a review is due"
        isOn={fleet.automaticReviews}
        set={setFleet("automaticReviews")}
      />
      <fieldset class="setting">
        <legend>Backends that may review an agent on another</legend>
        <p class="muted">The vendor of each then gets the evidence.</p>
        <div class="row">
          {backends.map((backend) => (
            <Toggle
              key={backend}
              label={backend}
              isOn={fleet.reviewBackends.includes(backend)}
              set={(isOn) => setFleet("reviewBackends")(withOrWithout(fleet.reviewBackends, backend, isOn))}
            />
          ))}
        </div>
      </fieldset>
      <div class="setting-columns">
        <TextSetting
          form={form}
          name="busyLoad"
          label="Load that postpones a review"
          help="For each core."
          placeholder="None does"
        />
        <TextSetting form={form} name="peerLimit" label="Most standing peers" help="In all." placeholder="No cap" />
      </div>
    </>
  );
}

/** Some of these name a command to run, so the editor asks for them and no page does. */
export function OtherSettings() {
  return (
    <div class="row">
      <CommandButton look="secondary" command={{ name: "overseer.changeSetting" }}>
        Change a setting…
      </CommandButton>
      <span class="muted">Any of the fleet's, such as your own backends and how terminals are watched.</span>
    </div>
  );
}
