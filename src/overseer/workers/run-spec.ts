import type { Agents } from "../agents/agents";
import type { Sandboxes } from "../agents/sandboxes";
import { settingsInForce } from "../agents/settings";
import { requireKnownBackend } from "../backends/catalog";
import { fill } from "../base/text";
import type { RunSpec } from "../sessions/run";
import type { Settings } from "../settings/settings";
import briefing from "./prompts/briefing.md";
import readOnlyRule from "./prompts/read-only.md";
import type { Worker } from "./worker";
import { variablesOf, type Worktrees } from "./worktrees/worktrees";

/** Leaves git no way to push over a network. Not GIT_CONFIG_KEY_0, since Codex can drop variables named like a key. */
export const NO_PUSHING = {
  GIT_CONFIG_PARAMETERS: ["https://", "http://", "ssh://", "git://", "git@"]
    .map((start) => `'url.overseer-never-pushes://.pushInsteadOf=${start}'`)
    .join(" "),
};

export interface SpecNeeds {
  settings: Settings;
  agents: Agents;
  sandboxes: Sandboxes;
  worktrees: Worktrees;
  emptyFolder: string;
}

/** A worker has its parent's permissions and protected paths. */
export function runSpecOf({ settings, agents, sandboxes, worktrees, emptyFolder }: SpecNeeds, worker: Worker): RunSpec {
  const { backend, model, job, isReadOnly } = worker;
  const [fleet, parent, folder] = [settings.read(), agents.get(worker.parent), worker.folder ?? emptyFolder];
  return {
    backend: requireKnownBackend(backend, fleet.customBackends),
    model,
    briefing: fill(briefing, { job: job.trim(), readOnlyRule: isReadOnly ? readOnlyRule : "" }),
    folder,
    sandbox: sandboxes.of(parent, isReadOnly && worker.folder ? [] : [folder]),
    permissions: isReadOnly ? undefined : settingsInForce(parent, fleet).permissions,
    readOnly: isReadOnly,
    isUnattended: isReadOnly,
    readsAtOnce: true,
    env: { ...variablesOf(worktrees.find(worker.id)), ...NO_PUSHING },
  };
}
