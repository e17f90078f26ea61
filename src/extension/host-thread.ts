import { Worker } from "node:worker_threads";
import { SECOND_MS } from "../overseer/base/clock";
import { messageOf } from "../overseer/base/errors";
import type { Log } from "../overseer/base/log";
import { type WorkerOptions, workerMessage } from "../overseer/host/worker-messages";

const RESTART_GAPS_MS = [100, 2 * SECOND_MS, 10 * SECOND_MS, 30 * SECOND_MS];
// The editor cuts deactivation off after about five seconds.
const STOP_LIMIT_MS = 4 * SECOND_MS;

/** This window's bid to be the host: a thread that waits for the lock, and runs the host once it has it. */
export class HostThread {
  /** Why the last attempt to host failed, until one succeeds. */
  failure: string | undefined;
  private worker: Worker | undefined;
  private restart: NodeJS.Timeout | undefined;
  private failures = 0;
  private stopping = false;

  constructor(
    private readonly script: string,
    private readonly options: WorkerOptions,
    private readonly log: Log,
  ) {}

  start(): void {
    const worker = new Worker(this.script, { workerData: this.options, name: "Overseer host" });
    this.worker = worker;
    worker.on("message", (raw: unknown) => {
      const message = workerMessage.parse(raw);
      if (message.type === "log") this.log(message.level, message.message);
      else if (message.type === "failed") this.fail(message.message);
      else this.noteHealthy();
    });
    worker.on("error", (error) => this.fail(`The host's thread crashed: ${messageOf(error)}`));
    worker.on("exit", () => {
      this.worker = undefined;
      if (this.stopping) return;
      this.restart = setTimeout(
        () => this.start(),
        RESTART_GAPS_MS[Math.min(this.failures, RESTART_GAPS_MS.length - 1)],
      );
    });
  }

  /** Some host, this one or another, has opened the home. */
  noteHealthy(): void {
    this.failure = undefined;
    this.failures = 0;
  }

  /** Ends a thread that is stuck. That frees the lock, and a new thread bids for it. */
  async kill(): Promise<void> {
    await this.worker?.terminate();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    clearTimeout(this.restart);
    const { worker } = this;
    if (!worker) return;
    const limit = setTimeout(() => void worker.terminate(), STOP_LIMIT_MS);
    worker.postMessage("stop");
    await new Promise((resolve) => worker.once("exit", resolve));
    clearTimeout(limit);
  }

  private fail(message: string): void {
    if (this.stopping) return;
    if (message !== this.failure) this.log("error", message);
    this.failure = message;
    this.failures++;
  }
}
