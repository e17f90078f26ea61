import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../src/overseer/base/clock";
import { type Step, systemError } from "../support/faulty-disk";
import type { Fleet } from "./fleet/fleet";
import { loop } from "./machine/loop";
import type { World } from "./world";

export const FAULT_WEIGHTS = {
  "a crash is coming": 3,
  "a write will be torn": 3,
  "a write will fail": 2,
  "the disk fills": 1,
  "the host restarts": 2,
  "the computer sleeps": 1,
  "the clock is set forward": 2,
  "the clock is set back": 4,
  "the backends forget": 1,
  "a hook is killed": 1,
};

/** A fault that is coming strikes in the middle of whatever happens next. */
export function faultsOf(world: World, fleet: Fleet) {
  const { random, hosting, time, facts } = world;
  const anyLength = () => random.pick([45 * SECOND_MS, 90 * SECOND_MS, 20 * MINUTE_MS, 10 * HOUR_MS, 2 * DAY_MS]);

  function crash() {
    const contents = random.pick(["lost", "torn", "kept"] as const);
    if (random.chance(0.5)) world.powerLoss = { contents, names: random.pick(["lost", "newest", "kept"] as const) };
    hosting.crash();
  }

  function atDiskStep(strike: (step: Step) => void) {
    let left = random.below(14);
    hosting.onDiskStep = (step) => {
      if (left-- !== 0) return step.perform();
      world.note(`it strikes at a ${step.name}`);
      random.pick([step.performHalf, step.performHalf, step.perform])();
      strike(step);
      throw systemError("EIO");
    };
  }

  const faults: Record<keyof typeof FAULT_WEIGHTS, () => unknown> = {
    "a crash is coming"() {
      let left = random.below(random.pick([6, 40]));
      loop.beforeTick = () => left-- === 0 && !hosting.hasCrashed && crash();
    },
    "a write will be torn": () =>
      atDiskStep(() => {
        facts.count("torn writes");
        crash();
      }),
    "a write will fail"() {
      world.isDiskFaulty = true;
      atDiskStep(() => facts.count("failed writes"));
    },
    "the disk fills"() {
      world.isDiskFaulty = true;
      facts.count("full disks");
      hosting.disk.capacityBytes = hosting.disk.usedBytes + random.below(4000);
    },
    async "the host restarts"() {
      facts.count("restarts");
      await hosting.stop();
      if (!hosting.hasCrashed) await world.startHost(random.pick([0, SECOND_MS, 20 * MINUTE_MS, 8 * DAY_MS]));
    },
    "the computer sleeps"() {
      facts.count("clock jumps");
      time.sleep(anyLength());
    },
    "the clock is set forward"() {
      facts.count("clock jumps");
      time.setClock(anyLength());
    },
    "the clock is set back"() {
      const byMs = anyLength();
      facts.count("clock jumps");
      time.setClock(-byMs);
      facts.noteSetBack(byMs);
    },
    "the backends forget": () => fleet.backends.conversations.clear(),
    "a hook is killed": () => random.pick(fleet.terminals).endHook(),
  };

  function disarm() {
    loop.beforeTick = () => {};
    hosting.onDiskStep = (step) => step.perform();
    hosting.disk.capacityBytes = Infinity;
  }
  return { faults, disarm };
}
