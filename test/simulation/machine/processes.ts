// Above any system's pids, so that none can be taken for a real process.
const FIRST_PID = 50_000_000;

export interface Process {
  pid: number;
  startedAt: string;
  parentPid: number;
  groupId: number;
  name: string;
  zombie: false;
  /** Set for one that the host started. */
  marker?: string;
  onEnd?(): void;
}

/** The machine's table of processes. */
export class Processes {
  private readonly running = new Map<number, Process>();
  private count = 0;

  start(name: string, more: Partial<Process> = {}): Process {
    const pid = FIRST_PID + ++this.count;
    const started: Process = {
      pid,
      startedAt: `boot:${pid}`,
      parentPid: 1,
      groupId: pid,
      name,
      zombie: false,
      ...more,
    };
    this.running.set(pid, started);
    return started;
  }

  find(pid: number): Process | undefined {
    return this.running.get(pid);
  }

  all(): Process[] {
    return [...this.running.values()];
  }

  end(each: Process | undefined): void {
    if (each && this.running.delete(each.pid)) each.onEnd?.();
  }

  lineageOf(pid: number): Process[] {
    const found = this.find(pid);
    return found ? [found, ...this.lineageOf(found.parentPid)] : [];
  }
}
