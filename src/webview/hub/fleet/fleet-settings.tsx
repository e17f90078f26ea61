import type { OutputOf } from "../../../overseer/api/operations";
import { Loaded } from "../../parts/loaded";
import { SettingsPage } from "../form/settings-page";
import type { SectionFocus } from "../place";
import { AgentDefaults, BudgetDefaults, CheckInDefaults } from "./defaults";
import { useFleetForm } from "./fleet-form";
import { MemorySwitches, Notifications, OtherSettings, Reviews } from "./switches";
import { useFleetSettings } from "./use-fleet-settings";
import { Watching } from "./watching";

export function FleetSettings({ section }: { section: SectionFocus }) {
  const resource = useFleetSettings();
  if (resource.value) return <Sections {...resource.value} section={section} />;
  return (
    <div class="page-body padded">
      <Loaded resource={resource}>{() => null}</Loaded>
    </div>
  );
}

function Sections({ settings: fleet, backends, section }: OutputOf<"settings.get"> & { section: SectionFocus }) {
  const props = { fleet, backends, form: useFleetForm(fleet) };
  const sections = {
    Watching: <Watching {...props} />,
    "Check-ins": <CheckInDefaults {...props} />,
    Notifications: <Notifications {...props} />,
    Budgets: <BudgetDefaults {...props} />,
    "Agents' defaults": <AgentDefaults {...props} />,
    Memory: <MemorySwitches {...props} />,
    "Reviews and peers": <Reviews {...props} />,
    "Everything else": <OtherSettings />,
  };
  return <SettingsPage form={props.form} sections={sections} focus={section} />;
}
