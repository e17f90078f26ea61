import "./hub.css";
import type { PanelFocus } from "../../extension/panels/messages";
import { call } from "../link/bridge";
import type { AgentsResource } from "../link/fleet";
import { useResource } from "../link/use-resource";
import { Loaded } from "../parts/loaded";
import { AgentPage } from "./agent/agent-page";
import { STAGES } from "./crew/stages";
import { FleetPage } from "./fleet/fleet-page";
import { ProjectMemory } from "./memory/project-memory";
import { Go, usePlace } from "./place";
import { Sidebar } from "./sidebar/sidebar";

export function Hub({ agents, focus }: { agents: AgentsResource; focus: PanelFocus }) {
  const crews = useResource(() => call("crews.list", {}), ["crews"]).value?.items ?? [];
  const stages = new Map(crews.map(({ id, stage }) => [id, STAGES[stage]]));
  const { place, agent, section, go } = usePlace(focus, agents.value?.items ?? []);
  return (
    <Go.Provider value={go}>
      <div class="hub">
        <Sidebar agents={agents.value?.items} stages={stages} place={place} />
        {place.page === "fleet" && <FleetPage agents={agents} tab={place.tab} section={section} />}
        {place.page === "project" && <ProjectMemory key={place.id} project={place.id} />}
        {place.page === "agent" && agent && (
          <AgentPage key={agent.id} {...{ agent, section }} tab={place.tab} isLead={stages.has(agent.id)} />
        )}
        {place.page === "agent" && !agent && (
          <main class="page-body padded">
            <Loaded resource={agents}>{() => null}</Loaded>
          </main>
        )}
      </div>
    </Go.Provider>
  );
}
