import type { Backend } from "../backends/backend";
import { requireKnownBackend } from "../backends/catalog";
import { type Clock, HOUR_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import { type DueAt, earliest } from "../base/reconcile";
import type { Failures } from "../sessions/failures";
import type { Runs } from "../sessions/runs";
import type { FleetSettings, Settings } from "../settings/settings";
import type { Agent, Agents } from "./agents";

interface Needs {
  clock: Clock;
  settings: Settings;
  agents: Agents;
  runs: Runs;
  failures: Failures;
  briefingFor(agent: Agent): string;
  folderOf(agent: Agent): string;
  /** False while the only windows open are untrusted. */
  mayStartAgents(): boolean;
}

export function backendOf(agent: Agent, fleet: FleetSettings): Backend {
  return requireKnownBackend(agent.backend ?? fleet.backend, fleet.customBackends);
}

/** The fleet's model names a model of the fleet's backend, and would mean nothing to another. */
export function modelOf(agent: Agent, fleet: FleetSettings): string | null {
  return agent.model ?? ((agent.backend ?? fleet.backend) === fleet.backend ? fleet.model : null);
}

/** Keeps a run going for each agent that is switched on, and none for the others. */
export class AgentKeeping {
  // What each agent last failed with. Other settings deserve a try at once, without the wait.
  private readonly tried = new Map<string, string>();

  constructor(private readonly needs: Needs) {}

  reconcile(): DueAt {
    return earliest(this.needs.agents.all().map((agent) => this.keep(agent)));
  }

  private keep(agent: Agent): DueAt {
    const { clock, settings, agents, runs, failures, briefingFor, folderOf, mayStartAgents } = this.needs;
    const fleet = settings.read();
    const session = agents.findSession(agent);
    if (!session) return undefined;
    if (!agent.switchedOn || fleet.paused) {
      void runs.stop(session.id);
      return undefined;
    }
    if (!mayStartAgents()) return undefined;
    const choices = JSON.stringify([agent, fleet]);
    const waitMs = (session.retryAt ?? 0) - clock.now();
    // A wait longer than any that we set means that the clock was put back.
    if (waitMs > 0 && waitMs <= HOUR_MS && this.tried.get(agent.id) === choices) return session.retryAt ?? undefined;
    this.tried.set(agent.id, choices);
    try {
      const backend = backendOf(agent, fleet);
      runs.keep(session.id, {
        backend,
        model: modelOf(agent, fleet),
        briefing: briefingFor(agent),
        folder: folderOf(agent),
      });
    } catch (error) {
      // Its custom backend was removed.
      void runs.stop(session.id);
      failures.record(session.id, { kind: "missing", detail: messageOf(error), atStart: true });
    }
    return undefined;
  }
}
