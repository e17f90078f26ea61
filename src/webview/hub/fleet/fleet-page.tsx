import { useContext } from "preact/hooks";
import { needsAttention } from "../../../extension/looks";
import { Tabs } from "../../kit/tabs";
import type { AgentsResource } from "../../link/fleet";
import { CommandButton } from "../../parts/command-button";
import { Facts } from "../../parts/facts";
import { Icon } from "../../parts/icon";
import { Loaded } from "../../parts/loaded";
import { counted } from "../../parts/words";
import { Spending } from "../../spending/spending";
import { Collisions } from "../agent/collisions";
import { Go, type SectionFocus } from "../place";
import { FleetSettings } from "./fleet-settings";
import { Roster } from "./roster";

const TABS = ["Overview", "Spending", "Settings"] as const;

export function FleetPage({ agents, tab, section }: { agents: AgentsResource; tab: string; section: SectionFocus }) {
  const go = useContext(Go);
  const chosen = TABS.find((each) => each === tab) ?? TABS[0];
  const { items, paused } = agents.value ?? {};
  const troubled = items?.filter(needsAttention).length ?? 0;
  return (
    <main>
      <header class="hub-header stack">
        <div class="hub-title">
          <div>
            <h1>Fleet</h1>
            {items && (
              <Facts>
                <span>{counted(items.length, "agent")}</span>
                <span>{items.filter(({ switchedOn }) => switchedOn).length} switched on</span>
                {troubled > 0 && <span>{troubled === 1 ? "1 needs" : `${troubled} need`} attention</span>}
              </Facts>
            )}
          </div>
          {paused === false && (
            <CommandButton look="secondary" command={{ name: "overseer.pause" }}>
              <Icon icon="debug-pause" />
              Pause everything
            </CommandButton>
          )}
        </div>
        <Collisions />
      </header>
      <Tabs label="Fleet" tabs={TABS} chosen={chosen} onChoose={(next) => go({ tab: next })}>
        {chosen === "Overview" && (
          <div class="page-body padded">
            <Loaded resource={agents}>{(listed) => <Roster agents={listed.items} />}</Loaded>
          </div>
        )}
        {chosen === "Spending" && (
          <div class="page-body padded">
            <Spending />
          </div>
        )}
        {chosen === "Settings" && <FleetSettings section={section} />}
      </Tabs>
    </main>
  );
}
