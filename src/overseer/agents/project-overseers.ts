import { KEEPER } from "../ledger/ledger";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Store } from "../store/store";
import type { Agents } from "./agents";
import type { Roster } from "./roster";
import type { Watchers } from "./watchers";

const ON = "Every project is to have an overseer.";

interface Needs {
  store: Store;
  settings: Settings;
  sessions: Sessions;
  agents: Agents;
  watchers: Watchers;
  roster: Roster;
}

/** Follows `overseerPerProject` for each project about which the person has made no choice of their own. */
export function reconcileProjectOverseers({ store, settings, sessions, agents, watchers, roster }: Needs): undefined {
  const { overseerPerProject } = settings.read();
  const inUse = overseerPerProject
    ? sessions.where("state <> 'ended' AND project IS NOT NULL AND mark IS NOT 'ignore'")
    : [];
  const wanted = new Set(inUse.map(({ project }) => project).filter((project) => !watchers.isLeftOut(project)));
  // Deleting a project's overseer is a choice too.
  const known = new Set([...agents.all(), ...agents.deleted()].map(({ project }) => project));
  store.transaction(() => {
    for (const project of wanted) {
      if (!known.has(project) && roster.hasRoom())
        roster.create({ project, settings: {}, isAutomatic: true }, KEEPER, ON);
    }
    for (const agent of agents.all().filter(({ isAutomatic }) => isAutomatic)) {
      const isOn = wanted.has(agent.project);
      const off = overseerPerProject
        ? "Its project has no session to watch."
        : "Not every project is to have an overseer.";
      if (agent.switchedOn !== isOn)
        roster.setSwitch(agent, isOn, KEEPER, { reason: isOn ? ON : off, isAutomatic: true });
    }
  });
}
