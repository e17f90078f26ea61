import "./crew.css";
import { useContext } from "preact/hooks";
import { Button } from "../../kit/controls";
import { call } from "../../link/bridge";
import type { Agent } from "../../link/fleet";
import { useResource } from "../../link/use-resource";
import { Loaded } from "../../parts/loaded";
import { useMemory } from "../memory/memory";
import { Section } from "../pieces/section";
import { Go } from "../place";
import { Rounds } from "../reviews/rounds";
import { CrewLog } from "./log";
import { Parts } from "./parts";
import { Summary } from "./summary";
import { Tasks } from "./tasks";

const TOPICS = "crews crew_domains crew_tasks cards workers worktrees sessions usage settings agents".split(" ");
const SHOWN_ITEMS = 5;

/** A crew's mission on one page. */
export function Dashboard({ lead }: { lead: Agent }) {
  const mission = useResource(() => call("crews.get", { crew: lead.id }), TOPICS);
  return (
    <div class="page-body padded">
      <Loaded resource={mission}>
        {(crew) => (
          <>
            <Summary crew={crew} />
            <Parts crew={crew} />
            <Tasks crew={crew} />
            <Rounds agent={lead} />
            <CrewMemory crew={crew.id} />
            <CrewLog crew={crew.id} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function CrewMemory({ crew }: { crew: string }) {
  const go = useContext(Go);
  const memory = useMemory({ agent: crew });
  const showAll = (
    <Button look="quiet" onPress={() => go({ tab: "Memory" })}>
      Open its memory
    </Button>
  );
  return (
    <Section title="Memory" actions={showAll}>
      <Loaded resource={memory}>
        {({ items }) => (
          <>
            {items.length === 0 && <p class="muted">Rules and decisions that the whole crew shares will show here.</p>}
            {items.slice(0, SHOWN_ITEMS).map(({ id, kind, text }) => (
              <p key={id} class="written">
                {text} <span class="muted">({kind})</span>
              </p>
            ))}
            {items.length > SHOWN_ITEMS && <p class="muted">And {items.length - SHOWN_ITEMS} more.</p>}
          </>
        )}
      </Loaded>
    </Section>
  );
}
