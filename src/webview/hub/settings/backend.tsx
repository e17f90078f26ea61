import { named } from "../form/choices";
import { ModelChoice } from "../form/model-choice";
import { ChoiceSetting, Setting, TextSetting } from "../form/setting";
import type { SectionProps } from "./agent-form";

export function Backend({ agent, form, fleet, backends }: SectionProps & { backends: string[] }) {
  const backend = form.shown("backend") || fleet.backend;
  return (
    <>
      <ChoiceSetting
        form={form}
        name="backend"
        label="Backend"
        help="The program that runs this agent."
        choices={named(backends)}
        usual={fleet.backend}
      />
      <Setting name="model" label="Model" help="One of the models that the backend offers.">
        <ModelChoice key={backend} backend={backend} field={form.field("model")} />
      </Setting>
      <TextSetting
        form={form}
        name="restartHours"
        label="Fresh context, in hours"
        help="It then starts again from its notes and its memory. 0 is never."
        placeholder={String(agent.kind === "overseer" ? fleet.overseerRestartHours : 0)}
      />
    </>
  );
}
