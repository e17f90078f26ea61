import "./machine/seams";
import { rmSync } from "node:fs";
import { loadSqlite } from "../../src/overseer/store/memory-database";
import { scratchFolder } from "../support/scratch";
import { dayOf } from "./day";
import { Fleet } from "./fleet/fleet";
import { loop } from "./machine/loop";
import { Witness } from "./promises/witness";
import { World } from "./world";

/** Each seed is one fleet, which lives this long. */
export const DAYS_A_SEED = 4;
/** Real git makes a day several times dearer. */
export const usesGit = (seed: number) => seed % 20 === 0;

// Commits get the same ids in every replay, and nobody's own settings.
const DATE = "2030-01-01T00:00:00Z";
Object.assign(process.env, { GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE, GIT_CONFIG_NOSYSTEM: "1" });
process.env.GIT_CONFIG_GLOBAL = require("node:os").devNull;

/** Lives one seed's days, or up to the first thing that goes wrong. */
export async function simulate(seed: number, days = DAYS_A_SEED, onNote = (_line: string) => {}) {
  await loadSqlite();
  const world = new World(seed, scratchFolder("fleet"), onNote);
  // What a crashed host still does in memory is of no account.
  const onUncaught = (error: unknown) => loop.isFrozen || world.fail(error);
  process.on("unhandledRejection", onUncaught);
  let [lived, failure]: [number, Error?] = [0];
  try {
    const fleet = new Fleet(world, usesGit(seed));
    const live = dayOf(world, fleet, new Witness(world, fleet));
    await world.startHost(0);
    world.begin(() => fleet.setUp());
    await world.settle();
    for (; lived < days; lived++) await live();
  } catch (error) {
    failure = error;
  }
  const outcome = { seed, days: lived, failure, digest: world.digest, counts: world.facts.counts };
  loop.beforeTick = () => {};
  world.hosting.crash();
  await world.hosting.bury();
  process.off("unhandledRejection", onUncaught);
  rmSync(world.folder, { recursive: true });
  return outcome;
}
