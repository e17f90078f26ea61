import type { Fleet } from "../fleet/fleet";
import type { World } from "../world";
import { checkFailsOpen, checkNobodyIsStranded } from "./fails-open";
import { checkNoTraceOrCost } from "./no-trace";
import { checkAllDelivered, checkNothingLost, checkWorkKept } from "./nothing-lost";
import { checkOnlyThePersonGrants } from "./only-the-person";
import { Sight } from "./sight";
import { SpendingCheck } from "./spending";
import { VerifiedCheck } from "./verified";

/** Holds what the host shows against what the fleet saw for itself. */
export class Witness {
  readonly sight: Sight;
  private readonly spending: SpendingCheck;
  private readonly verified: VerifiedCheck;
  private nextDueMs = Infinity;

  constructor(
    private readonly world: World,
    private readonly fleet: Fleet,
  ) {
    this.sight = new Sight(world);
    this.spending = new SpendingCheck(world);
    this.verified = new VerifiedCheck(world, fleet.repositories);
  }

  untilNextDeadline(): number {
    return Math.max(1, this.nextDueMs - this.world.time.trueMs);
  }

  /** Checks all five promises. Call it with everything at rest. */
  async check(): Promise<void> {
    const { world, fleet, sight } = this;
    const { repositories } = fleet;
    await sight.look();
    world.facts.count("steps checked");
    const started = world.facts.turns.splice(0);
    checkNothingLost(world, sight);
    if (repositories) checkWorkKept(world, sight, repositories);
    this.nextDueMs = checkFailsOpen(world, sight);
    checkOnlyThePersonGrants(world, sight, repositories?.checksRun().map(({ token }) => token) ?? []);
    this.spending.check(sight, started);
    this.verified.check(sight);
    checkNoTraceOrCost(world, fleet, started);
  }

  /** Whether anybody still waits, as far as the fleet itself can tell. */
  isAnythingLeft(): boolean {
    const { blocked, owed } = this.world.facts;
    const isAtRest = ({ switchedOn, state }) => !switchedOn || state === "idle";
    const { agents, inbox, workers } = this.sight;
    const isBusy = !agents.every(isAtRest) || workers.some(({ endedAt }) => endedAt === null);
    return blocked.size + owed.size > 0 || isBusy || inbox.some(({ topic }) => topic !== "downtime");
  }

  checkNothingWaits(): void {
    checkNobodyIsStranded(this.world, this.sight);
    checkAllDelivered(this.world);
  }
}
