import type { Backend } from "../backends/backend";
import { requireKnownBackend } from "../backends/catalog";
import { messageOf } from "../base/errors";
import type { Log } from "../base/log";
import { isFolder } from "../base/paths";
import { type DueAt, earliest } from "../base/reconcile";
import type { Background } from "../sessions/background";
import type { Failures } from "../sessions/failures";
import type { PermissionPolicy } from "../sessions/permission-policy";
import { isProviders } from "../sessions/remedies";
import type { RunSpec } from "../sessions/run";
import type { Runs } from "../sessions/runs";
import type { Session } from "../sessions/session";
import type { Sessions } from "../sessions/sessions";
import type { SharedLimits } from "../sessions/shared-limits";
import type { FleetSettings, Settings } from "../settings/settings";
import type { Trust } from "../windows/windows";
import type { Agent, Agents } from "./agents";
import type { Rest, RestRules } from "./rest";
import type { Sandboxes } from "./sandboxes";
import { settingsInForce } from "./settings";

interface Needs {
  settings: Settings;
  agents: Agents;
  runs: Runs;
  background: Background;
  sessions: Sessions;
  failures: Failures;
  sharedLimits: SharedLimits;
  rest: Rest;
  log: Log;
  briefingFor(agent: Agent): string;
  folderOf(agent: Agent): string;
  sandboxes: Sandboxes;
  serversOf(agent: Agent): RunSpec["servers"];
  envOf(agent: Agent): RunSpec["env"];
  trust(): Trust;
}

export function backendOf(agent: Agent, fleet: FleetSettings): Backend {
  return requireKnownBackend(settingsInForce(agent, fleet).backend, fleet.customBackends);
}

/** Where an agent works, and what it may do there unasked. An overseer stays in its own folder, and only reads. */
export function policyOf(agent: Agent, fleet: FleetSettings, ownFolder: string): PermissionPolicy {
  if (agent.kind === "overseer") return { folder: ownFolder };
  const { workspace, permissions } = settingsInForce(agent, fleet);
  return { folder: workspace ?? ownFolder, ownFolder, permissions };
}

function restRulesOf(agent: Agent, fleet: FleetSettings): RestRules {
  const { backend, restartHours } = settingsInForce(agent, fleet);
  return {
    restartHours,
    hasProcess: backend !== "editor" || Object.hasOwn(fleet.customBackends, backend),
  };
}

/** Keeps a run going for each agent that is switched on and awake, and none for the others. */
export class AgentKeeping {
  // What each agent last failed with. Other settings deserve a try at once, without the wait.
  private readonly tried = new Map<string, string>();

  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    const { agents, log } = this.needs;
    return earliest(
      [...agents.all(), ...agents.deleted()].map((agent) => {
        try {
          return this.keep(agent);
        } catch (error) {
          // One agent's trouble must not hold up the next.
          return void log("error", `Could not keep ${agent.name} running: ${messageOf(error)}`);
        }
      }),
    );
  }

  private keep(agent: Agent): DueAt {
    const { settings, agents, runs, sessions, failures, sharedLimits, rest, trust } = this.needs;
    const fleet = settings.read();
    const session = agents.findSession(agent);
    if (!session) return undefined;
    if (!agent.switchedOn || fleet.paused || trust() === "untrusted")
      return void runs.stop(session.id).then(() => this.needs.background.endLeft(session.id));
    sharedLimits.applyTo(session);
    const restAt = rest.applyTo(session.id, restRulesOf(agent, fleet));
    this.keepRun(agent, sessions.get(session.id), fleet);
    const kept = sessions.get(session.id);
    return earliest([restAt, failures.tellIfDue(kept), failures.mustWait(kept) ? kept.retryAt : null]);
  }

  private keepRun(agent: Agent, session: Session, fleet: FleetSettings): undefined {
    const { runs, sessions, failures, briefingFor, folderOf, trust } = this.needs;
    if (session.isAsleep) return undefined;
    const hasRun = runs.has(session.id);
    if (!hasRun) {
      const choices = JSON.stringify([
        agent,
        fleet.backend,
        fleet.model,
        fleet.customBackends,
        fleet.workspace,
        fleet.protect,
      ]);
      if (trust() === "unknown") return undefined;
      // A new host tries at once, unless the fault is one that no restart mends.
      const tried = this.tried.get(agent.id) ?? (isProviders(session.trouble) ? choices : undefined);
      this.tried.set(agent.id, choices);
      if (tried === choices && failures.mustWait(session)) return undefined;
      sessions.update(session.id, { cli: settingsInForce(agent, fleet).backend });
    }
    let backend: Backend;
    try {
      backend = backendOf(agent, fleet);
    } catch (error) {
      // Its custom backend was removed.
      if (hasRun) return void runs.stop(session.id);
      return void failures.record(session.id, { kind: "missing", detail: messageOf(error), outsideTurn: true });
    }
    const policy = policyOf(agent, fleet, folderOf(agent));
    if (!hasRun && policy.folder !== folderOf(agent) && !isFolder(policy.folder)) {
      const detail = `Its workspace ${policy.folder} is gone. Bring the folder back, or give it another workspace.`;
      return void failures.record(session.id, { kind: "other", detail, outsideTurn: true });
    }
    return void runs.keep(session.id, {
      backend,
      model: settingsInForce(agent, fleet).model,
      briefing: briefingFor(agent),
      ...policy,
      worksLong: agent.kind === "agent",
      readOnly: agent.kind === "overseer",
      sandbox: this.needs.sandboxes.of(agent),
      servers: this.needs.serversOf(agent),
      env: this.needs.envOf(agent),
    });
  }
}
