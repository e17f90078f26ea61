import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { HostClient } from "../../src/overseer/api/client";
import { launcherPath } from "../../src/overseer/install/launcher";
import { type Figure, median } from "./support/figure";
import { fleetHome, type Scale, tenfold } from "./support/fleet";
import { cleanEnvironment, startDaemon } from "./support/servers";

const ROUNDS = 25;

async function runMs(command: string, args: string[], options: object): Promise<number> {
  // Lets the host finish with the last one.
  await delay(30);
  const startedAt = performance.now();
  assert.equal(spawnSync(command, args, options).status, 0);
  return performance.now() - startedAt;
}

/** `UserPromptSubmit` is the one hook of a turn that Claude Code waits for. */
async function hookAt(scale: Scale) {
  const { home, project, pids } = await fleetHome(scale);
  const daemon = await startDaemon(home);
  const env = { ...cleanEnvironment(), CLAUDE_PID: String(pids[0]) };
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", cwd: project, prompt: "Now run the tests." });
  const client = new HostClient(home, "person");
  const bareHook = [join(__dirname, "support", "bare-hook.cjs"), home, String(pids[1]), project];
  return {
    async run() {
      const sentAt = Date.now();
      const ms = await runMs(launcherPath(home), ["hook", "claude"], { env, input });
      // A hook exits 0 whatever goes wrong.
      const { items } = await client.call("sessions.list", { limit: 500 });
      assert.ok(
        items.some(({ updatedAt }) => updatedAt > sentAt),
        "The host did not hear the hook.",
      );
      return ms;
    },
    runBare: () => runMs(process.execPath, bareHook, { env }),
    finish: () => daemon.stop(),
  };
}

export async function measure(): Promise<Figure[]> {
  const hooks = [await hookAt(1), await hookAt(10)];
  const env = cleanEnvironment();
  const bareNode = () => runMs(process.execPath, ["-e", "0"], { env });
  const runs = [bareNode, hooks[0].runBare, ...hooks.map(({ run }) => run)];
  const times = runs.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) for (const [at, run] of runs.entries()) times[at].push(await run());
  for (const hook of hooks) await hook.finish();
  const [bareMs, floorMs, value, atLarge] = times.map(median);
  const baseline = { name: "`node -e 0`", value: bareMs };
  const figure = { name: "What the hook adds to a turn", unit: "ms", value, baseline, target: { times: 1.5 } };
  const floor = { name: "A script that only gets the proof and sends a report", unit: "ms", value: floorMs, baseline };
  return [figure, tenfold(figure, atLarge), floor];
}
