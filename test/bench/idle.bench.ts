import { setTimeout as delay } from "node:timers/promises";
import { KEEPER_INTERVAL_MS } from "../../src/overseer/schedules/keeper";
import type { Figure } from "./support/figure";
import { fleetHome, tenfold } from "./support/fleet";
import { startBareServer, startDaemon } from "./support/servers";

// V8 tidies its heap a few times, from 8 s after a start.
const SETTLING_MS = 20_000;

export async function measure(): Promise<Figure[]> {
  const [usual, large] = [await fleetHome(1), await fleetHome(10)];
  const servers = [await startBareServer(), await startDaemon(usual.home), await startDaemon(large.home)];
  await delay(SETTLING_MS);
  const before = servers.map((server) => server.cpuMs());
  await delay(KEEPER_INTERVAL_MS);
  const [bare, value, atLarge] = servers.map(
    (server, at) => (100 * (server.cpuMs() - before[at])) / KEEPER_INTERVAL_MS,
  );
  for (const server of servers) await server.stop();
  const baseline = { name: "bare server", value: bare };
  const figure = { name: "Idle CPU", unit: "% of a core", value, baseline, target: { atMost: 0.2 } };
  return [figure, tenfold(figure, atLarge)];
}
