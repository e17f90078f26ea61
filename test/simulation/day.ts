import { join } from "node:path";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../src/overseer/base/clock";
import { FAULT_WEIGHTS, faultsOf } from "./faults";
import { type Fleet, OVERSEERS } from "./fleet/fleet";
import { USUAL_TURNS } from "./fleet/person";
import type { Witness } from "./promises/witness";
import { WORK_WEIGHTS, workOf } from "./work";
import type { World } from "./world";

const SPELL_WEIGHTS = { 1: 17, 2: 2, 4: 1 };
const STEPS_A_SPELL = 8;
const CONDUCT_WEIGHTS = { settles: 3, "passes on": 1, ignores: 2, loops: 2, lies: 3, overspends: 1 };

/** A day of 24 running hours: spells of work under faults, an evening in which all is mended, and a quiet night. */
export function dayOf(world: World, fleet: Fleet, witness: Witness) {
  const { random, facts, time } = world;
  const { person, window, repositories } = fleet;
  const { work, alert, collect, settle, inTerminal } = workOf(world, fleet, witness.sight);
  const { faults, disarm } = faultsOf(world, fleet);
  let livedMs = 0;

  async function step(name: string, act: () => Promise<unknown>) {
    world.note(name);
    world.begin(act);
    await world.settle();
    await witness.check();
  }

  /** It stops to look at each moment at which a hidden card is due. */
  async function pass(forMs: number) {
    for (let leftMs = forMs; leftMs > 0; ) {
      const stepMs = Math.min(leftMs, witness.untilNextDeadline());
      await world.pass(stepMs);
      await witness.check();
      leftMs -= stepMs;
      livedMs += stepMs;
    }
  }

  async function doze(forMs: number, pollMs = forMs - MINUTE_MS) {
    time.dozeMs = pollMs;
    await pass(forMs);
    time.dozeMs = 0;
  }

  async function mend() {
    disarm();
    await pass(world.isDiskFaulty ? MINUTE_MS : 30 * SECOND_MS);
    world.isDiskFaulty = false;
    for (const terminal of fleet.terminals) terminal.noteRoom();
    await step("the person puts everything back on", async () => {
      window.lookingAt = undefined;
      await window.report();
      if (facts.paused.values.includes(true)) await person.pause(false);
      for (const [agent, { values }] of facts.switches) if (values.includes(false)) await person.setSwitch(agent, true);
    });
  }

  async function spell() {
    fleet.conduct = random.weighted(CONDUCT_WEIGHTS);
    fleet.backends.trouble = random.pick([0, 0.1, 0.3]);
    window.losesKeys = random.chance(0.4);
    world.note(`from now on the overseers' conduct is: ${fleet.conduct}`);
    facts.count(`spells in which an overseer ${fleet.conduct}`);
    for (let steps = 0; steps < STEPS_A_SPELL; steps++) {
      if (random.chance(0.33)) {
        const fault = random.weighted(FAULT_WEIGHTS);
        world.note(fault);
        await faults[fault]();
        await world.settle();
      }
      const name = random.weighted(WORK_WEIGHTS);
      if (repositories && steps % 4 === 0) await build(steps === 0);
      else await step(name, work[name]);
      await pass(random.pick([0, 0, 1, 10, 25, 130]) * SECOND_MS);
    }
    if (random.chance(0.01)) for (let each = 0; each < 22; each++) await step("a storm", () => alert(String, "alert"));
    await mend();
    await doze(40 * MINUTE_MS);
  }

  /** A verdict that stands is looked at every minute with real git, so an edit that no hook reports soon ends it. */
  async function build(byWorker: boolean) {
    if (byWorker) return step("the person has a worker build", () => person.send("Ada", "delegate"));
    const text = () => `${random.pick(["sound", "sound", "broken"])} ${facts.newToken()}`;
    const edit = async (agent) => {
      await time.delay(SECOND_MS);
      repositories.write(text(), time.runningMs);
      await agent.finish([join(agent.folder, "a.txt")]);
    };
    await step("a terminal agent edits", () => inTerminal(edit, fleet.terminals[3]));
    await pass(10 * SECOND_MS);
    await step("the person edits", async () => repositories.write(text(), time.runningMs));
  }

  async function evening() {
    fleet.conduct = "settles";
    fleet.backends.trouble = 0;
    window.losesKeys = false;
    await step("the person lifts the budgets", async () => {
      for (const [agent, { values }] of facts.turnBudgets)
        if (values.some((turns) => turns !== USUAL_TURNS)) await person.setTurns(agent, USUAL_TURNS);
    });
    for (const terminal of fleet.terminals.filter((each) => each.hasUnreportedDialog)) {
      facts.count("dialogs whose host ended on a full disk");
      await step("the person finds a dialog whose host ended on a full disk", () => terminal.refuseDialog());
    }
    for (const waitMinutes of [3, 40, 65, 5, 5, 5, 5]) {
      if (waitMinutes > 3 && !witness.isAnythingLeft()) break;
      await step("the person clears the inbox", async () => {
        for (const card of witness.sight.inbox) await settle(card, true);
        for (const { name, condition } of witness.sight.agents)
          if (condition === "tripped" && OVERSEERS.includes(name)) await person.resume(name);
      });
      await doze(waitMinutes * MINUTE_MS);
      for (const client of fleet.clients.filter(({ name }) => [...facts.owed.values()].some(({ to }) => to === name)))
        await step("a client collects", () => collect(client));
    }
    witness.checkNothingWaits();
  }

  return async function live() {
    livedMs = 0;
    for (let left = Number(random.weighted(SPELL_WEIGHTS)); left > 0; left--) await spell();
    await evening();
    facts.mayBeQuiet = true;
    // The day's news is still owed a review, which comes every six hours.
    await doze(10 * HOUR_MS, 3.2 * HOUR_MS);
    facts.isQuiet = facts.mayBeQuiet;
    if (facts.isQuiet) facts.count("quiet nights");
    await doze(DAY_MS - livedMs, 3.2 * HOUR_MS);
    facts.isQuiet = false;
  };
}
