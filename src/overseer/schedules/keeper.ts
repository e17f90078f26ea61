import { type Cancel, type Clock, SECOND_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import type { Log } from "../base/log";
import { type DueAt, earliest, type Reconcile } from "../base/reconcile";

export const KEEPER_INTERVAL_MS = 30 * SECOND_MS;
// A deadline that a step cannot meet must not spin the loop.
const SHORTEST_WAIT_MS = 50;

/** Runs every feature's steps: at once on a change, at the earliest deadline, and every 30 seconds regardless. */
export class Keeper {
  private passes: Promise<void> | undefined;
  private wanted = false;
  private stopped = false;
  private cancelTimer: Cancel | undefined;

  constructor(
    private readonly steps: Record<string, Reconcile>,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Resolves after a pass that began later than this call. */
  run(): Promise<void> {
    this.wanted = true;
    this.passes ??= this.passWhileWanted();
    return this.passes;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.passes;
    this.cancelTimer?.();
  }

  private async passWhileWanted(): Promise<void> {
    // Lets the transaction that asked for this pass finish first.
    await undefined;
    while (this.wanted && !this.stopped) {
      this.wanted = false;
      this.cancelTimer?.();
      const dueAt = await this.pass();
      const waitMs = Math.min(KEEPER_INTERVAL_MS, (dueAt ?? Number.POSITIVE_INFINITY) - this.clock.now());
      this.cancelTimer = this.clock.after(Math.max(SHORTEST_WAIT_MS, waitMs), () => void this.run());
    }
    this.passes = undefined;
  }

  private async pass(): Promise<DueAt> {
    const deadlines: DueAt[] = [];
    for (const [name, step] of Object.entries(this.steps)) {
      try {
        deadlines.push(await step());
      } catch (error) {
        // One feature's fault must not keep another's card hidden.
        this.log("error", `The keeper's step "${name}" failed: ${messageOf(error)}`);
      }
    }
    return earliest(deadlines);
  }
}
