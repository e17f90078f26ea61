import type { Clock } from "../../src/overseer/base/clock";

/** A clock that moves only when told to. */
export class FakeClock implements Clock {
  private timers = new Set<{ dueAt: number; callback: () => void }>();

  constructor(private time = Date.UTC(2030, 0, 7, 9)) {}

  now() {
    return this.time;
  }

  after(delayMs: number, callback: () => void) {
    const timer = { dueAt: this.time + delayMs, callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  /** Lets time pass, firing each timer at its own moment. */
  advance(byMs: number) {
    const end = this.time + byMs;
    for (let next = this.firstDue(end); next; next = this.firstDue(end)) {
      this.timers.delete(next);
      this.time = Math.max(this.time, next.dueAt);
      next.callback();
    }
    this.time = end;
  }

  /** Moves the time in one step, as a laptop's sleep does: overdue timers fire late. */
  jump(byMs: number) {
    this.time += byMs;
    this.advance(0);
  }

  /** Sets the time back as a person or a time service does: timers still fire after the delay that they were given. */
  setBack(byMs: number) {
    this.time -= byMs;
    for (const timer of this.timers) timer.dueAt -= byMs;
  }

  private firstDue(end: number) {
    return [...this.timers].filter((timer) => timer.dueAt <= end).sort((a, b) => a.dueAt - b.dueAt)[0];
  }
}
