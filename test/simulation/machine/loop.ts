const realImmediate = globalThis.setImmediate;

/**
 * The order of everything asynchronous. Work that really leaves the process, such as git, runs only while all else is at
 * rest, and one job at a time. So no result depends on how long anything took.
 */
class Loop {
  /** A real job is running, and whatever is called now is part of it. */
  isOutside = false;
  /** The host has crashed. What is left of it in memory can no longer reach anything. */
  isFrozen = false;
  /** Called before each tick and each job, which are the moments at which a crash can come. */
  beforeTick = () => {};
  private ticks: (() => void)[] = [];
  private late: (() => void)[] = [];
  private isLate = false;
  private jobs: (() => Promise<void>)[] = [];

  readonly immediate = (callback: (...all: unknown[]) => void, ...all: unknown[]) =>
    this.isOutside
      ? realImmediate(callback, ...all)
      : void (this.isLate ? this.late : this.ticks).push(() => callback(...all));

  /** The ticks that `work` asks for wait until no others do. */
  deferring(work: () => void): void {
    this.isLate = true;
    work();
    this.isLate = false;
  }

  outside<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.isOutside) return work();
    return new Promise((resolve, reject) => {
      this.jobs.push(async () => {
        if (this.isFrozen) return reject(new Error("The host has crashed."));
        this.isOutside = true;
        const [outcome] = await Promise.allSettled([work()]);
        this.isOutside = false;
        if (outcome.status === "fulfilled") resolve(outcome.value);
        else reject(outcome.reason);
      });
    });
  }

  /** Resolves when nothing more can happen until time passes. */
  async rest(): Promise<void> {
    for (let rounds = 0; rounds < 20_000; rounds++) {
      await new Promise(realImmediate);
      if (this.ticks.length + this.jobs.length + this.late.length === 0) return;
      this.beforeTick();
      await (this.ticks.shift() ?? this.jobs.shift() ?? this.late.shift())();
    }
    throw new Error("The host never comes to rest.");
  }
}

export const loop = new Loop();
