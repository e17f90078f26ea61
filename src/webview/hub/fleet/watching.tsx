import { useState } from "preact/hooks";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import { CommandButton } from "../../parts/command-button";
import { Notice } from "../../parts/notice";
import { REPLIES } from "../form/choices";
import { readBack } from "../form/read-back";
import { ChoiceSetting, Toggle } from "../form/setting";
import { ActionButton } from "../pieces/action-button";
import { type SectionProps, setFleet } from "./fleet-form";

/** The fleet's settings that decide who watches what. */
export function Watching({ fleet, form }: SectionProps) {
  const [disclosure, setDisclosure] = useState<string>();

  async function setPerProject(isOn: boolean) {
    await setFleet("overseerPerProject")(isOn);
    await readBack();
    setDisclosure(undefined);
  }
  // This is the first switch-on of each overseer that it starts, so the person first reads what they will send.
  const review = async () => setDisclosure((await call("overseers.disclosure", {})).text);
  const confirmation = (
    <>
      <ActionButton action={() => setPerProject(true)}>Switch them on</ActionButton>
      <Button look="secondary" onPress={() => setDisclosure(undefined)}>
        Cancel
      </Button>
    </>
  );
  return (
    <>
      <div class="setting">
        <Toggle
          label="Hand questions and finished turns to overseers before me"
          isOn={fleet.handOff}
          set={setFleet("handOff")}
        />
        <Toggle
          label="Warn me when sessions change the same files"
          isOn={fleet.collisionWarnings}
          set={setFleet("collisionWarnings")}
        />
        <Toggle
          label="Run an overseer for every project, each paid for by itself"
          isOn={fleet.overseerPerProject || disclosure !== undefined}
          set={(isOn) => (isOn ? review() : setPerProject(false))}
        />
      </div>
      {disclosure && (
        <Notice tone="info" actions={confirmation}>
          {disclosure}
        </Notice>
      )}
      <ChoiceSetting
        form={form}
        name="replies"
        label="Answers"
        help="What an overseer does with a routine question, unless it has a setting of its own."
        choices={REPLIES}
      />
      <div class="setting">
        <strong>Projects left out</strong>
        <p class="muted">
          Nothing of a project that is left out reaches any overseer. Left out:{" "}
          {fleet.leftOutProjects.join(", ") || "none"}.
        </p>
        <div class="row">
          <CommandButton look="secondary" command={{ name: "overseer.leaveOutProjects" }}>
            Leave projects out…
          </CommandButton>
        </div>
      </div>
    </>
  );
}
