import type { Agents } from "../agents/agents";
import { policyOf } from "../agents/keeping";
import { homePaths } from "../base/home";
import type { Canceller } from "../sessions/cancelling";
import type { Session } from "../sessions/session";
import type { Settings } from "../settings/settings";

interface Needs {
  home: string;
  settings: Settings;
  agents: Agents;
}

/** Wires what standing agents have beside their runs. */
export function wireStanding({ home, settings, agents }: Needs) {
  const cancellers: Canceller[] = [];
  return {
    cancellers,
    workingFolderOf(session: Session) {
      const agent = agents.find(session.agent ?? "");
      return agent ? policyOf(agent, settings.read(), homePaths(home).agent(agent.id)).folder : session.project;
    },
  };
}
