import { DAY_MS } from "../../src/overseer/base/clock";
import { FakeClock } from "../support/fake-clock";
import { startTestHost } from "../support/test-host";
import type { Figure } from "./support/figure";
import { fleetHome, type Scale } from "./support/fleet";

/** Every model call is a turn of the scripted backend, which the overseer, its reviewers and its scribe all use. */
async function callsAt(scale: Scale): Promise<number> {
  const { home } = await fleetHome(scale);
  const host = await startTestHost({ home, clock: new FakeClock(Date.now()), env: { OVERSEER_REFLECT: "1" } });
  const overseer = await host.startOverseer();
  await host.advance(DAY_MS);
  await host.overseerIs("idle");
  await host.stop();
  await overseer.stop();
  return overseer.turns.length;
}

export async function measure(): Promise<Figure[]> {
  const figure = { name: "Model calls in an idle day", unit: "", target: { atMost: 0 } };
  return [
    { ...figure, value: await callsAt(1) },
    { ...figure, name: `${figure.name}, at ten times`, value: await callsAt(10) },
  ];
}
