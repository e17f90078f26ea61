import "./settings.css";
import type { Agent } from "../../link/fleet";
import { Loaded } from "../../parts/loaded";
import { Spending } from "../../spending/spending";
import { useFleetSettings } from "../fleet/use-fleet-settings";
import { SettingsPage } from "../form/settings-page";
import type { SectionFocus } from "../place";
import { Access } from "./access";
import { useAgentForm } from "./agent-form";
import { Backend } from "./backend";
import { Budgets } from "./budgets";
import { CheckIns } from "./check-ins";
import { Job } from "./job";
import { McpServers } from "./mcp-servers";
import { Plans } from "./plans";
import { Removal } from "./removal";
import { SkillList } from "./skills";
import { WatchedSessions } from "./watched-sessions";

export function AgentSettings({ agent, section }: { agent: Agent; section: SectionFocus }) {
  const resource = useFleetSettings();
  const form = useAgentForm(agent);
  if (!resource.value)
    return (
      <div class="page-body padded">
        <Loaded resource={resource}>{() => null}</Loaded>
      </div>
    );

  const { settings: fleet, backends } = resource.value;
  const props = { agent, form, fleet };
  const isOverseer = agent.kind === "overseer";
  const sections = {
    Job: <Job {...props} />,
    "Watched sessions": isOverseer && <WatchedSessions agent={agent} />,
    "Check-ins": isOverseer && <CheckIns {...props} />,
    "Wakes and watches": !isOverseer && <Plans agent={agent} />,
    Budgets: <Budgets {...props} />,
    Usage: <Spending agent={agent.name} />,
    "Runs on": <Backend {...props} backends={backends} />,
    Access: <Access {...props} />,
    "MCP servers": !isOverseer && <McpServers agent={agent} />,
    Skills: !isOverseer && <SkillList agent={agent} />,
    "Archive or delete": <Removal agent={agent} />,
  };
  return <SettingsPage form={form} sections={sections} focus={section} />;
}
