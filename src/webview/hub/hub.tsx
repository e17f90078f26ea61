import "./hub.css";
import { useLayoutEffect } from "preact/hooks";
import * as z from "zod/mini";
import { lookOf } from "../../extension/looks";
import type { PanelFocus } from "../../extension/panels/messages";
import { Tabs } from "../kit/tabs";
import type { Agent, AgentsResource } from "../link/fleet";
import { useKept } from "../link/use-kept";
import { CommandButton } from "../parts/command-button";
import { Icon } from "../parts/icon";
import { Loaded } from "../parts/loaded";
import { Collisions } from "./agent/collisions";
import { AgentHeader } from "./agent/header";
import { Chat } from "./chat/chat";
import { Mission, useLeads } from "./crew/mission";
import { Memory } from "./memory/memory";
import { ProjectButtons, ProjectMemory } from "./memory/projects";
import { ReviewsTab } from "./reviews/tab";
import { focusBudgets } from "./settings/budgets";
import { AgentSettings } from "./settings/settings";
import { Workers } from "./workers/workers";

const tabName = z.enum(["Mission", "Chat", "Memory", "Workers", "Reviews", "Settings"]);

export function Hub({ agents, focus }: { agents: AgentsResource; focus: PanelFocus }) {
  const [chosenAgent, updateChosenAgent] = useKept("agent", z.string(), "");
  const [keptTab, updateTab] = useKept("tab", tabName, "Chat");
  const [project, updateProject] = useKept("project", z.string(), "");
  function choose(idOrName: string) {
    updateProject(() => "");
    updateChosenAgent(() => idOrName);
  }
  useLayoutEffect(() => {
    if (!focus.agent) return;
    choose(focus.agent);
    updateTab(() => tabName.safeParse(focus.tab).data ?? "Chat");
  }, [focus]);

  function showBudgets() {
    updateTab(() => "Settings");
    requestAnimationFrame(focusBudgets);
  }

  const items = agents.value?.items ?? [];
  const chosen = items.find(({ id, name }) => id === chosenAgent || name === chosenAgent) ?? items[0];
  const isLead = useLeads().includes(chosen?.id ?? "");
  const tabs = tabName.options.filter((each) => isLead || each !== "Mission");
  const tab = tabs.includes(keptTab) ? keptTab : "Chat";
  // Other surfaces choose by name, which can change while it is shown.
  useLayoutEffect(() => {
    if (chosen?.name === chosenAgent) choose(chosen.id);
  }, [chosen, chosenAgent]);
  return (
    <div class="hub">
      <nav class="agent-list" aria-label="Agents">
        <h2>Agents</h2>
        <Loaded resource={agents}>
          {() =>
            items.map((each) => (
              <AgentButton key={each.id} agent={each} isChosen={each === chosen && !project} choose={choose} />
            ))
          }
        </Loaded>
        <CommandButton look="quiet" command={{ name: "overseer.newAgent" }}>
          <Icon icon="add" />
          New agent
        </CommandButton>
        <CommandButton look="quiet" command={{ name: "overseer.newOverseer" }}>
          <Icon icon="add" />
          New overseer
        </CommandButton>
        <CommandButton look="quiet" command={{ name: "overseer.newCrew" }}>
          <Icon icon="add" />
          New crew
        </CommandButton>
        <ProjectButtons chosen={project} choose={(path) => updateProject(() => path)} />
      </nav>
      {project && <ProjectMemory key={project} project={project} />}
      {chosen && !project && (
        <main key={chosen.id}>
          <AgentHeader agent={chosen} showBudgets={showBudgets} />
          <Collisions />
          <Tabs label={chosen.name} tabs={tabs} chosen={tab} onChoose={(next) => updateTab(() => next)}>
            {tab === "Mission" && <Mission crew={chosen.id} />}
            {tab === "Chat" && <Chat agent={chosen} />}
            {tab === "Memory" && <Memory of={{ agent: chosen.id }} />}
            {tab === "Workers" && <Workers agent={chosen} />}
            {tab === "Reviews" && <ReviewsTab agent={chosen} />}
            {tab === "Settings" && <AgentSettings agent={chosen} />}
          </Tabs>
        </main>
      )}
    </div>
  );
}

function AgentButton({ agent, isChosen, choose }: { agent: Agent; isChosen: boolean; choose(id: string): void }) {
  const state = lookOf(agent);
  return (
    <button type="button" aria-current={isChosen} onClick={() => choose(agent.id)}>
      <Icon {...state} />
      <span class="agent-name">{agent.name}</span>{" "}
      <span class={agent.unread ? "unread" : "muted"}>{agent.unread ? "Unread" : state.label}</span>
    </button>
  );
}
