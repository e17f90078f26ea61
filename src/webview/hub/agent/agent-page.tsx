import "./agent.css";
import { useContext } from "preact/hooks";
import { Board } from "../../board/board";
import { Tabs } from "../../kit/tabs";
import type { Agent } from "../../link/fleet";
import { Chat } from "../chat/chat";
import { Dashboard } from "../crew/dashboard";
import { Memory } from "../memory/memory";
import { Go, type SectionFocus } from "../place";
import { ReviewsTab } from "../reviews/tab";
import { AgentSettings } from "../settings/agent-settings";
import { Workers } from "../workers/workers";
import { AgentHeader } from "./header";

const TABS = ["Chat", "Board", "Memory", "Workers", "Reviews", "Settings"] as const;
const LEADS_TABS = ["Mission", ...TABS] as const;

interface AgentPageProps {
  agent: Agent;
  isLead: boolean;
  tab: string;
  section: SectionFocus;
}

export function AgentPage({ agent, isLead, tab: wanted, section }: AgentPageProps) {
  const go = useContext(Go);
  const tabs = isLead ? LEADS_TABS : TABS;
  const tab = tabs.find((each) => each === wanted) ?? tabs[0];
  return (
    <main>
      <AgentHeader agent={agent} isLead={isLead} />
      <Tabs label={agent.name} tabs={tabs} chosen={tab} onChoose={(next) => go({ tab: next })}>
        {tab === "Mission" && <Dashboard lead={agent} />}
        {tab === "Chat" && <Chat agent={agent} />}
        {tab === "Board" && <Board agent={agent.name} />}
        {tab === "Memory" && <Memory of={{ agent: agent.id }} />}
        {tab === "Workers" && <Workers agent={agent} />}
        {tab === "Reviews" && <ReviewsTab agent={agent} />}
        {tab === "Settings" && <AgentSettings agent={agent} section={section} />}
      </Tabs>
    </main>
  );
}
