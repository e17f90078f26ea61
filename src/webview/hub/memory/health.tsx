import { nearTime } from "../../../extension/looks";
import type { OutputOf } from "../../../overseer/api/operations";
import { Age, Facts } from "../../parts/facts";
import { Notice } from "../../parts/notice";
import { useFleetSettings } from "../fleet/use-fleet-settings";
import { FleetMemoryButton } from "./memory-settings";

type Health = OutputOf<"memory.health">;

/** How current a memory is, and whether its scribe keeps up. */
export function MemoryHealth({ health }: { health: Health }) {
  const { isOn, count, changedAt, deliveredAt, isOwed, needsConsolidating, troubles } = health;
  const isFleetOn = useFleetSettings().value?.settings.memory;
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
        <Notice tone="info" actions={<FleetMemoryButton />}>
          Memory is switched off for all agents, so none of this is delivered.
        </Notice>
      )}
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
        {nextPassAt !== null && <span>Next pass at {nearTime(nextPassAt)}</span>}
      </Facts>
    </p>
  );
}
