import type { Agent } from "../agents/agents";
import { settingsInForce } from "../agents/settings";
import { requireKnownBackend } from "../backends/catalog";
import { fill } from "../base/text";
import type { RunSpec } from "../sessions/run";
import type { FleetSettings } from "../settings/settings";
import briefing from "./prompts/briefing.md";
import readOnlyRule from "./prompts/read-only.md";
import type { Worker } from "./worker";

export function runSpecOf(worker: Worker, parent: Agent, fleet: FleetSettings, emptyFolder: string): RunSpec {
  const { backend, model, job, folder, isReadOnly } = worker;
  return {
    backend: requireKnownBackend(backend, fleet.customBackends),
    model,
    briefing: fill(briefing, { job: job.trim(), readOnlyRule: isReadOnly ? readOnlyRule : "" }),
    folder: folder ?? emptyFolder,
    permissions: isReadOnly ? undefined : settingsInForce(parent, fleet).permissions,
    readOnly: isReadOnly,
    isUnattended: isReadOnly,
  };
}
