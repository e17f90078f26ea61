import { type Cancel, type Clock, SECOND_MS } from "../base/clock";
import { messageOf } from "../base/errors";
import type { Log } from "../base/log";
import { type DueAt, earliest, type Reconcile } from "../base/reconcile";

export const KEEPER_INTERVAL_MS = 30 * SECOND_MS;
// A deadline that a step cannot meet must not spin the loop.
const SHORTEST_WAIT_MS = 50;
/** In a flood of changes the keeper rests this long between passes, each of which serves them all. */
export const KEEPER_PACE_MS = 50;
// How many passes may follow each other at once before that counts as a flood.
const BURST_PASSES = 20;

/** Runs every feature's steps: at once on a change, at the earliest deadline, and every 30 seconds regardless. */
export class Keeper {
  private passes: Promise<void> | undefined;
  private wanted = false;
  private stopped = false;
  private cancelTimer: Cancel | undefined;
  /** When the passes so far would have ended, had each been followed by a rest of `paceMs`. */
  private pacedUntil = 0;

  constructor(
    private readonly steps: Record<string, Reconcile>,
    private readonly clock: Clock,
    private readonly log: Log,
    /** Leave it out with a clock that does not move by itself. */
    private readonly paceMs = 0,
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
      const restMs = this.restMs();
      if (restMs > 0) await new Promise<void>((resolve) => this.clock.after(restMs, resolve));
      this.wanted = false;
      this.cancelTimer?.();
      const startedAt = this.clock.now();
      const dueAt = await this.pass();
      // A pass is no rest. Or once one took `paceMs`, every call in a flood would wait behind one.
      if (this.paceMs > 0) this.pacedUntil += this.clock.now() - startedAt;
      const waitMs = Math.min(KEEPER_INTERVAL_MS, (dueAt ?? Number.POSITIVE_INFINITY) - this.clock.now());
      this.cancelTimer = this.clock.after(Math.max(SHORTEST_WAIT_MS, waitMs), () => void this.run());
    }
    this.passes = undefined;
  }

  /** Never more than `paceMs`, even when the clock was set back. */
  private restMs(): number {
    const now = this.clock.now();
    const burstMs = BURST_PASSES * this.paceMs;
    this.pacedUntil = Math.min(Math.max(this.pacedUntil, now), now + burstMs) + this.paceMs;
    return this.pacedUntil - now - burstMs;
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
