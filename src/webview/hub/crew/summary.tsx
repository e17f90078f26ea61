import type { CrewView } from "../../../overseer/crews/view";
import { call, request } from "../../link/bridge";
import { CommandButton } from "../../parts/command-button";
import { Facts, Project } from "../../parts/facts";
import { Notice } from "../../parts/notice";
import { ActionButton } from "../pieces/action-button";
import { Progress } from "./progress";
import { STAGES } from "./stages";

export function Summary({ crew }: { crew: CrewView }) {
  const { id, goal, stage, target, trouble, waits, cards, integration, overseer } = crew;
  const argument = { agent: id };
  const openButton = (card: string) => (
    <ActionButton action={() => request({ type: "open", kind: "inbox", focus: { card } })}>Open the card</ActionButton>
  );
  return (
    <section class="stack" aria-labelledby="crew-stage">
      <div>
        <h2 id="crew-stage">{STAGES[stage]}</h2>
        <p class="written">{goal}</p>
        <Facts>
          <Project path={crew.project} />
          <span>for {target}</span>
          {overseer && <span>under the ceiling of {overseer}</span>}
          {crew.members.length > 0 && <span>with {crew.members.join(", ")}</span>}
        </Facts>
      </div>
      <Progress crew={crew} />
      {waits && <Notice tone="warning">{waits}</Notice>}
      {trouble && <pre>{trouble}</pre>}
      {integration?.commands.map(({ command }) => (
        <p key={command}>
          <code>{command}</code> passed on all the parts together, at <code>{integration.commit.slice(0, 10)}</code>.
        </p>
      ))}
      {stage !== "ready" &&
        cards.map((card) => (
          <Notice key={card.id} tone="warning" actions={openButton(card.id)}>
            {card.title}
          </Notice>
        ))}
      <div class="row">
        {integration && (
          <CommandButton command={{ name: "overseer.reviewCrew", argument }}>Review changes</CommandButton>
        )}
        {stage === "ready" && (
          <ActionButton look="secondary" action={() => call("crews.merge", { crew: id, commit: integration?.commit })}>
            Merge into {target}
          </ActionButton>
        )}
        {stage !== "merged" && stage !== "cancelled" && (
          <>
            {crew.budget && (
              <CommandButton look="quiet" command={{ name: "overseer.setCrewBudget", argument }}>
                Set its budget…
              </CommandButton>
            )}
            <CommandButton look="quiet" command={{ name: "overseer.newLead", argument }}>
              New lead…
            </CommandButton>
            <CommandButton look="quiet" command={{ name: "overseer.cancelCrew", argument }}>
              Cancel the mission…
            </CommandButton>
          </>
        )}
      </div>
    </section>
  );
}
