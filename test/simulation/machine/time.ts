import type { Clock } from "../../../src/overseer/base/clock";
import { KEEPER_INTERVAL_MS } from "../../../src/overseer/schedules/keeper";

interface Timer {
  dueMs: number;
  callback(): void;
  isHosts: boolean;
  isPoll: boolean;
}

/** Three times that a real machine has too: what its timers count, what its clock shows, and what has truly passed. */
export class Time {
  /** How late the keeper's idle poll comes, as on a computer that dozes. At its true pace it is most of a day's cost. */
  dozeMs = 0;
  runningMs = 0;
  private sleptMs = 0;
  private readonly timers = new Set<Timer>();

  constructor(private offsetMs: number) {}

  get trueMs(): number {
    return this.runningMs + this.sleptMs;
  }

  now(): number {
    return this.offsetMs + this.trueMs;
  }

  readonly hostsClock: Clock = {
    now: () => this.now(),
    after: (delayMs, callback) => this.add(delayMs, callback, true),
  };

  delay(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.add(delayMs, resolve, false));
  }

  /** Fires the next timer, or else moves on to `trueMs` and returns false. */
  fireNextBy(trueMs: number): boolean {
    const dueOf = (timer: Timer) => timer.dueMs + (timer.isPoll ? this.dozeMs : 0);
    let next: Timer | undefined;
    for (const timer of this.timers) if (!next || dueOf(timer) < dueOf(next)) next = timer;
    const endMs = trueMs - this.sleptMs;
    this.runningMs = Math.max(this.runningMs, Math.min(endMs, next ? dueOf(next) : endMs));
    if (!next || dueOf(next) > this.runningMs) return false;
    this.timers.delete(next);
    next.callback();
    return true;
  }

  /** Somebody sets the clock, either way. No timer notices. */
  setClock(byMs: number): void {
    this.offsetMs += byMs;
  }

  /** Time passes while timers stand still. */
  sleep(forMs: number): void {
    this.sleptMs += forMs;
  }

  dropHostsTimers(): void {
    for (const timer of this.timers) if (timer.isHosts) this.timers.delete(timer);
  }

  private add(delayMs: number, callback: () => void, isHosts: boolean) {
    const isPoll = isHosts && delayMs === KEEPER_INTERVAL_MS;
    const timer = { dueMs: this.runningMs + delayMs, callback, isHosts, isPoll };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }
}
