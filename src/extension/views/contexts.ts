import * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import type { AgentView, Fleet, SessionView } from "./fleet";

/** The agents that each command can act on. The palette hides one that has none. */
export const AGENT_FITS = {
  anyOn: (agent) => agent.switchedOn,
  anyStartable: (agent) => agent.condition !== "archived" && (!agent.switchedOn || agent.retryAt !== null),
  anyTripped: (agent) => agent.condition === "tripped",
  anyArchived: (agent) => agent.condition === "archived",
  anyArchivable: (agent) => agent.condition !== "archived",
  anyStanding: (agent) => agent.kind === "agent",
  anyDeletable: (agent) => agent.scope !== "global",
} satisfies Record<string, (agent: AgentView) => boolean>;

export const isAssignable = ({ state, origin }: SessionView) => state !== "ended" && origin !== "managed";

/** Keeps the `overseer.*` keys that the manifest's `when` clauses read. */
export function keepContexts(fleet: Fleet, host: HostAccess): vscode.Disposable {
  const told = new Map<string, unknown>();
  function update(): void {
    const contexts = {
      ...Object.fromEntries(Object.entries(AGENT_FITS).map(([name, fits]) => [name, fleet.agents.items.some(fits)])),
      link: host.status.state,
      paused: fleet.agents.paused,
      watchTerminals: fleet.watchTerminals,
      doNotDisturb: fleet.doNotDisturbUntil !== null,
      isDaemon: fleet.isDaemon,
      anyCard: fleet.counts.total > 0,
      anySession: fleet.sessions.some(isAssignable),
      anyWorker: fleet.hasWorkers,
      anyCrewAtWork: fleet.crews.some(isAtWork),
      anyCrewReady: fleet.crews.some(({ stage }) => stage === "ready"),
    };
    for (const [name, value] of Object.entries(contexts)) {
      if (told.get(name) !== value) void vscode.commands.executeCommand("setContext", `overseer.${name}`, value);
      told.set(name, value);
    }
  }
  update();
  return fleet.onUpdate(update);
}

export const isAtWork = ({ stage }: Fleet["crews"][number]) => stage !== "merged" && stage !== "cancelled";
