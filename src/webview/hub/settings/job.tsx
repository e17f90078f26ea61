import { call } from "../../link/bridge";
import { REPLIES } from "../form/choices";
import { readBack } from "../form/read-back";
import { ChoiceSetting, Setting, TextSetting } from "../form/setting";
import { ActionButton } from "../pieces/action-button";
import type { SectionProps } from "./agent-form";

const JOB = {
  overseer: { help: "They replace the stock job, and never the safety rules.", placeholder: "The stock job" },
  agent: {
    help: "Its instructions in full. A change starts a fresh conversation.",
    placeholder: "The same as its purpose",
  },
};

export function Job({ agent, form, fleet }: SectionProps) {
  async function takeAutoTitle() {
    await call("agents.set", { agent: agent.id, name: null });
    await readBack();
    form.forget("name");
  }
  return (
    <>
      {agent.scope !== "global" && (
        <>
          <Setting name="name" label="Name" help="Leave it empty to have it titled after its purpose.">
            <div class="row">
              <input type="text" placeholder={agent.isNamed ? "" : agent.name} {...form.field("name")} />
              {agent.isNamed && (
                <ActionButton look="secondary" action={takeAutoTitle}>
                  Use the auto title
                </ActionButton>
              )}
            </div>
          </Setting>
          <TextSetting form={form} name="purpose" label="Purpose" help="What it is for, in a sentence." rows={1} />
        </>
      )}
      <TextSetting form={form} name="job" label="Instructions" rows={6} {...JOB[agent.kind]} />
      {agent.kind === "overseer" && (
        <ChoiceSetting
          form={form}
          name="replies"
          label="Answers"
          help="Whether it answers for you, or only suggests an answer on the card, which one click sends."
          choices={REPLIES}
          usual={fleet.replies}
        />
      )}
    </>
  );
}
