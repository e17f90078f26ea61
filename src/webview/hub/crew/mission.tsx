import "./mission.css";
import type { CrewView } from "../../../overseer/crews/view";
import { Button } from "../../kit/controls";
import { call, request } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { CommandButton } from "../../parts/command-button";
import { Age, actorName, Facts, Project } from "../../parts/facts";
import { Loaded } from "../../parts/loaded";
import { ErrorNotice, Notice } from "../../parts/notice";
import { Domains, Tasks, usedText } from "./parts";

const TOPICS = ["crews", "crew_domains", "crew_tasks", "cards", "workers", "sessions", "usage", "settings", "agents"];
const STAGES: Record<CrewView["stage"], string> = {
  starting: "Starting",
  planning: "Planning",
  working: "Building its parts",
  integrating: "Running the full suite",
  stuck: "Stuck",
  ready: "Verified, and ready to merge",
  merging: "Merging",
  merged: "Merged",
  cancelled: "Cancelled",
};

/** The ids of the agents that lead a crew. */
export function useLeads(): string[] {
  return useResource(() => call("crews.list", {}), ["crews"]).value?.items.map(({ id }) => id) ?? [];
}

export function Mission({ crew }: { crew: string }) {
  const mission = useResource(() => call("crews.get", { crew }), TOPICS);
  const log = useResource(() => call("crews.readLog", { crew, limit: 50 }), ["crew_log"]);
  return (
    <div class="mission stack">
      <Loaded resource={mission}>
        {(view) => (
          <>
            <Summary crew={view} />
            <Domains crew={view} />
            <Tasks crew={view} />
          </>
        )}
      </Loaded>
      <section class="stack" aria-labelledby="crew-log">
        <h2 id="crew-log">Log</h2>
        <Loaded resource={log}>
          {({ items }) =>
            items.map(({ seq, at, author, kind, text }) => (
              <div key={seq}>
                <p class="written">{text}</p>
                <Facts>
                  <span>{actorName(author)}</span>
                  {kind !== "event" && <span>{kind}</span>}
                  <Age at={at} />
                </Facts>
              </div>
            ))
          }
        </Loaded>
      </section>
    </div>
  );
}

function Summary({ crew }: { crew: CrewView }) {
  const { id, goal, stage, target, trouble, waits, cards, integration, budget, spent, overseer } = crew;
  const { run, isBusy, error } = useAction();
  const argument = { agent: id };
  const openCard = (card: string) => run(() => request({ type: "open", kind: "inbox", focus: { card } }));
  return (
    <section class="stack" aria-labelledby="crew-stage">
      <h2 id="crew-stage">{STAGES[stage]}</h2>
      <p class="written">{goal}</p>
      <Facts>
        <Project path={crew.project} />
        <span>for {target}</span>
        <span>Used {usedText(spent)}</span>
        {budget && <span>Budget {usedText(budget)}</span>}
        {overseer && <span>under the ceiling of {overseer}</span>}
      </Facts>
      {waits && <Notice tone="warning">{waits}</Notice>}
      {trouble && <pre>{trouble}</pre>}
      {integration?.commands.map(({ command }) => (
        <p key={command}>
          <code>{command}</code> passed on all the parts together, at <code>{integration.commit.slice(0, 10)}</code>.
        </p>
      ))}
      {stage !== "ready" &&
        cards.map((card) => (
          <Notice
            key={card.id}
            tone="warning"
            actions={<Button onPress={() => openCard(card.id)}>Open the card</Button>}
          >
            {card.title}
          </Notice>
        ))}
      <div class="row">
        {integration && (
          <CommandButton command={{ name: "overseer.reviewCrew", argument }}>Review changes</CommandButton>
        )}
        {stage === "ready" && (
          <Button
            look="secondary"
            isDisabled={isBusy}
            onPress={() => run(() => call("crews.merge", { crew: id, commit: integration?.commit }))}
          >
            Merge into {target}
          </Button>
        )}
        {stage !== "merged" && stage !== "cancelled" && (
          <>
            <CommandButton look="quiet" command={{ name: "overseer.newLead", argument }}>
              New lead…
            </CommandButton>
            <CommandButton look="quiet" command={{ name: "overseer.cancelCrew", argument }}>
              Cancel the mission…
            </CommandButton>
          </>
        )}
      </div>
      <ErrorNotice error={error} />
    </section>
  );
}
