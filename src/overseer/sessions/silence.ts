import { type Cancel, type Clock, MINUTE_MS } from "../base/clock";

// The CLIs retry a provider for over three minutes without a word.
export const STALLED_AFTER_MINUTES = 5;
// Longer than an overseer has for a reply. Without a limit, one hung turn would keep every later message out.
export const STOPPED_AFTER_MINUTES = 35;

/** Times how long a turn has given no sign of work. */
export class Silence {
  private timers: Cancel[] = [];
  private isStalled = false;

  constructor(
    private readonly clock: Clock,
    private readonly listener: { onStalled(isStalled: boolean): void; onTooLong(): void },
  ) {}

  /** Waiting for the person is not silence, and a running tool call explains it for a while. */
  restart(waitingFor: "person" | "tool" | "model"): void {
    const { clock, listener } = this;
    this.stop();
    this.setStalled(false);
    if (waitingFor === "person") return;
    if (waitingFor === "model")
      this.timers.push(clock.after(STALLED_AFTER_MINUTES * MINUTE_MS, () => this.setStalled(true)));
    this.timers.push(clock.after(STOPPED_AFTER_MINUTES * MINUTE_MS, listener.onTooLong));
  }

  stop(): void {
    for (const cancel of this.timers.splice(0)) cancel();
  }

  private setStalled(isStalled: boolean): void {
    if (isStalled !== this.isStalled) this.listener.onStalled(isStalled);
    this.isStalled = isStalled;
  }
}
