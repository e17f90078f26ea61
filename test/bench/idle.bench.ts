import { setTimeout as delay } from "node:timers/promises";
import { KEEPER_INTERVAL_MS } from "../../src/overseer/schedules/keeper";
import { type Figure, median } from "./support/figure";
import { fleetHome, tenfold } from "./support/fleet";
import { startBareServer, startDaemon } from "./support/servers";

const SETTLING_MS = 3000;
// V8 tidies its heap once after a start, at a time of its own choosing. One round alone would be a toss-up.
const ROUNDS = 3;

export async function measure(): Promise<Figure[]> {
  const [usual, large] = [await fleetHome(1), await fleetHome(10)];
  const servers = [await startBareServer(), await startDaemon(usual.home), await startDaemon(large.home)];
  await delay(SETTLING_MS);
  const percents = servers.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    const before = servers.map((server) => server.cpuMs());
    await delay(KEEPER_INTERVAL_MS);
    for (const [at, server] of servers.entries())
      percents[at].push((100 * (server.cpuMs() - before[at])) / KEEPER_INTERVAL_MS);
  }
  for (const server of servers) await server.stop();
  const [bare, value, atLarge] = percents.map(median);
  const unit = "% of a core";
  const baseline = { name: "bare server", value: bare };
  const figure = { name: "Idle CPU", unit, value, baseline, target: { atMost: 0.2 } };
  const worst = { name: "Its worst round", unit, value: Math.max(...percents[1]) };
  return [figure, tenfold(figure, atLarge), worst];
}
