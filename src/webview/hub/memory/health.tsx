import type { OutputOf } from "../../../overseer/api/operations";
import { Checkbox } from "../../kit/controls";
import { call } from "../../link/bridge";
import { useAction } from "../../link/use-action";
import { useResource } from "../../link/use-resource";
import { Age, Facts } from "../../parts/facts";
import { ErrorNotice, Notice } from "../../parts/notice";
import { ScribeSettings } from "./scribe-settings";

type Health = OutputOf<"memory.health">;

/** How current a memory is, whether its scribe keeps up, and its switch. */
export function MemoryHealth({ health, agent }: { health: Health; agent: string | undefined }) {
  const { isOn, count, changedAt, deliveredAt, isOwed, needsConsolidating, troubles } = health;
  const isFleetOn = useResource(() => call("settings.get", {}), ["settings"]).value?.settings.memory;
  const { run, error } = useAction();
  return (
    <section class="stack" aria-label="Health">
      <div>
        <p>
          <Facts>
            <span>{count === 1 ? "1 item" : `${count} items`}</span>
            {changedAt !== null && (
              <span>
                Changed <Age at={changedAt} />
              </span>
            )}
            {deliveredAt !== null && (
              <span>
                Delivered <Age at={deliveredAt} />
              </span>
            )}
            {isOn && isOwed && changedAt !== null && <span>The next message carries all of it</span>}
          </Facts>
        </p>
        {isOn && <Scribe health={health} />}
      </div>
      {troubles.map((trouble) => (
        <Notice key={trouble} tone="warning">
          {trouble}
        </Notice>
      ))}
      {needsConsolidating && (
        <Notice tone="info">This memory is large. Its agents are asked to merge and retire items.</Notice>
      )}
      {isFleetOn === false && (
        <Notice tone="info">
          Memory is switched off for all agents, so none of this is delivered. The global overseer's settings have the
          switch.
        </Notice>
      )}
      {isFleetOn && agent && (
        <div class="row">
          <Checkbox
            label="Remember for this agent"
            isChecked={isOn}
            onChange={(memory) => run(() => call("agents.set", { agent, memory }))}
          />
        </div>
      )}
      {isOn && agent && <ScribeSettings key={agent} agent={agent} />}
      <ErrorNotice error={error} />
    </section>
  );
}

function Scribe({ health: { scribeState, unreadCharacters, lastPassAt, nextPassAt } }: { health: Health }) {
  if (scribeState === null) return null;
  const waiting =
    unreadCharacters > 0 ? `has ${unreadCharacters.toLocaleString()} characters to read` : "is up to date";
  return (
    <p>
      <Facts>
        <span>The scribe {{ off: "is off", reading: "is reading now", waiting }[scribeState]}</span>
        {lastPassAt !== null && (
          <span>
            Last pass <Age at={lastPassAt} />
          </span>
        )}
        {nextPassAt !== null && (
          <span>Next pass at {new Date(nextPassAt).toLocaleTimeString([], { timeStyle: "short" })}</span>
        )}
      </Facts>
    </p>
  );
}
