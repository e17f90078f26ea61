import type { Backend, PermissionRequest, TurnUsage } from "../../src/overseer/backends/backend";
import { endTree, spawnTree } from "../../src/overseer/base/process-tree";
import { Run, type RunSpec } from "../../src/overseer/sessions/run";
import { FakeClock } from "../support/fake-clock";
import { scratchFolder } from "../support/scratch";

export const BRIEFING = "You watch the billing project.";

const running = new Set<Run>();

/** A run with no store and no keeper around it, so that a test sees exactly what a backend reports. */
export function newRun(backend: Backend, { env = {}, mcp = {}, ...spec }: Partial<RunSpec> & { env?; mcp? } = {}) {
  const clock = new FakeClock(Date.now());
  const launches: { args: string[]; root }[] = [];
  const processes = {
    async spawn(marker, _sessionId, launch) {
      const { child, id } = await spawnTree({ ...launch, marker });
      launches.push({ args: launch.args, root: id });
      return child;
    },
    end: (marker) => endTree({ root: launches[0]?.root, marker }),
  };
  const run = new Run(
    "session-1",
    { backend, model: null, briefing: BRIEFING, folder: scratchFolder("work"), ...spec },
    {
      clock,
      processes,
      env: { OVERSEER_HOME: scratchFolder("home"), ...env },
      mcpFor: (credential) => ({ url: "", credential, command: "", args: [], env: {}, ...mcp }),
    },
  );
  running.add(run);
  return Object.assign(run, { clock, launches, soFar: undefined as TurnUsage | undefined });
}

export async function endRuns() {
  await Promise.all([...running].map((run) => run.end()));
  running.clear();
}

/** Takes one turn, and resolves to everything that was reported, a failure included. */
export async function takeTurn(
  run: ReturnType<typeof newRun>,
  prompt: string,
  choose = (_request: PermissionRequest): unknown => undefined,
) {
  const seen = { text: "", tools: [] as string[], toolEnds: 0, compactions: 0 };
  const permissions: PermissionRequest[] = [];
  const usage: TurnUsage[] = [];
  const outcome = await run
    .prompt(prompt, {
      onText(text) {
        seen.text += text;
      },
      onToolCall: (title) => seen.tools.push(title),
      onToolCallEnd: () => seen.toolEnds++,
      onCompaction: () => seen.compactions++,
      onActivity() {},
      onUsageSoFar(used) {
        run.soFar = used;
      },
      // To the millionth of a dollar, since costs are differences of floating-point totals.
      onUsage: (used) => usage.push({ ...used, costUsd: used.costUsd && Number(used.costUsd.toFixed(6)) }),
      async onPermission(request) {
        permissions.push(request);
        return choose(request);
      },
    })
    .catch((failure) => ({ failure }));
  return { ...seen, permissions, usage, ...outcome };
}
