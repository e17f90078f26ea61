import { Worker } from "node:worker_threads";
import type * as vscode from "vscode";
import { messageOf } from "../overseer/base/errors";
import type { Log } from "../overseer/base/log";
import type { Frame } from "../overseer/terminals/screen/frame";
import type { FromScreens, ToScreens } from "../overseer/terminals/screen/worker";

/** Has commands' output drawn in a thread of its own, which starts with the first of them. */
export class ScreenThread {
  private worker: Worker | undefined;
  private readonly listeners = new Map<number, (frame: Frame) => void>();
  private lastRun = 0;

  constructor(
    private readonly script: string,
    private readonly log: Log,
  ) {}

  /** Returns the function that stops it. Output from before this very tick is lost. */
  draw(execution: Pick<vscode.TerminalShellExecution, "read">, onFrame: (frame: Frame) => void): () => void {
    const run = ++this.lastRun;
    this.listeners.set(run, onFrame);
    this.pass(run, execution.read()).catch((error: unknown) => this.log("warn", messageOf(error)));
    return () => {
      if (this.listeners.delete(run)) this.worker?.postMessage({ run } satisfies ToScreens);
    };
  }

  dispose(): void {
    this.listeners.clear();
    void this.worker?.terminate();
  }

  /** The editor's stream cannot be closed, and keeps every piece until its command ends. So each is blanked once read. */
  private async pass(run: number, stream: AsyncIterable<string>): Promise<void> {
    const kept: unknown[] = Object.values(stream).find(Array.isArray) ?? [];
    let index = 0;
    for await (const output of stream) {
      if (this.listeners.has(run)) this.started().postMessage({ run, output } satisfies ToScreens);
      if (kept[index] === output) kept[index] = "";
      index++;
    }
  }

  private started(): Worker {
    this.worker ??= new Worker(this.script)
      .on("message", ({ run, frame }: FromScreens) => this.listeners.get(run)?.(frame))
      .on("error", (error) => {
        this.log("error", `The thread that reads screens failed: ${messageOf(error)}`);
        this.worker = undefined;
      });
    return this.worker;
  }
}
