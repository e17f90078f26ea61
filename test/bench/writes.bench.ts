import { type Figure, median } from "./support/figure";
import { alertNumber, fleetHome, tenfold } from "./support/fleet";
import { type Server, startBareServer, startDaemon } from "./support/servers";

const ROUNDS = 5;
const WRITES = 400;

/** Back to back, so that whatever a server does after an answer delays the next. */
async function writeTo(server: Server) {
  const cpuBeforeMs = server.cpuMs();
  const times: number[] = [];
  for (let write = 0; write < WRITES; write++) times.push(await server.call("inbox.alert", alertNumber(write)));
  const sample = { ms: median(times), cpuMs: (server.cpuMs() - cpuBeforeMs) / WRITES, mb: server.residentMb() };
  await server.stop();
  return sample;
}

export async function measure(): Promise<Figure[]> {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [usual, large] = [await fleetHome(1), await fleetHome(10)];
    rounds.push({
      bare: await writeTo(await startBareServer()),
      usual: await writeTo(await startDaemon(usual.home)),
      large: await writeTo(await startDaemon(large.home)),
    });
  }
  function figures(name: string, field: string, unit: string, target?: Figure["target"]) {
    const of = (server: string) => median(rounds.map((round) => round[server][field]));
    const usual = { name, unit, target, value: of("usual"), baseline: { name: "bare server", value: of("bare") } };
    return [usual, tenfold(usual, of("large"))];
  }
  return [
    ...figures("Durable write over HTTP, median", "ms", "ms", { times: 2 }),
    ...figures("CPU time for each write", "cpuMs", "ms"),
    ...figures(`Host memory after ${WRITES} writes`, "mb", "MB", { times: 2.5 }),
  ];
}
