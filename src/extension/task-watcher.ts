import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { SECOND_MS } from "../overseer/base/clock";
import { messageOf } from "../overseer/base/errors";
import type { Log } from "../overseer/base/log";
import type { HostAccess } from "./host-access";

const TAIL_LENGTH = 32_000;

interface Output {
  tail: string;
  finished: Promise<void>;
}

/** Reports each VS Code task's process to the host, with the end of its output. */
export class TaskWatcher implements vscode.Disposable {
  private readonly outputs = new WeakMap<vscode.Terminal, Output>();
  private readonly taskTerminals = new WeakSet<vscode.Terminal>();
  private readonly running = new WeakMap<vscode.TaskExecution, Promise<Output | undefined>>();
  // An instant task's end must not overtake its start.
  private reports: Promise<unknown> = Promise.resolve();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution((event) => this.startReading(event)),
    vscode.tasks.onDidStartTaskProcess((event) => this.started(event)),
    vscode.tasks.onDidEndTaskProcess((event) => this.ended(event)),
  );

  constructor(
    private readonly host: HostAccess,
    private readonly log: Log,
  ) {}

  dispose(): void {
    this.listeners.dispose();
  }

  /** Output that is not read from this very tick is lost, and the task is named only later. */
  private startReading({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): void {
    // The editor keeps all that is read in memory, so a terminal that the person types in is left alone.
    if (terminal.state.isInteractedWith && !this.taskTerminals.has(terminal)) return;
    const stream = execution.read();
    const output: Output = { tail: "", finished: Promise.resolve() };
    output.finished = (async () => {
      for await (const data of stream) output.tail = (output.tail + data).slice(-TAIL_LENGTH);
    })();
    this.outputs.set(terminal, output);
  }

  private started({ execution, processId }: vscode.TaskProcessStartEvent): void {
    this.running.set(execution, this.outputOf(processId));
    // A task that an extension runs in its own terminal has no process.
    if (processId > 0)
      this.report(() => this.host.call("tasks.started", { ...describe(execution.task), pid: processId }));
  }

  private ended({ execution, exitCode }: vscode.TaskProcessEndEvent): void {
    const reading = this.running.get(execution);
    this.report(async () => {
      const output = await reading;
      // The last output comes a moment after the exit, and never ends for a task that was stopped.
      if (exitCode !== undefined) await Promise.race([output?.finished, delay(SECOND_MS)]);
      await this.host.call("tasks.ended", {
        ...describe(execution.task),
        exitCode: exitCode ?? null,
        output: output?.tail ?? "",
      });
    });
  }

  /** By pid, since a reused terminal still has the last task's name. */
  private async outputOf(pid: number): Promise<Output | undefined> {
    const matches = vscode.window.terminals.map(async (terminal) => {
      if ((await terminal.processId) !== pid) throw new Error("This is another task's terminal.");
      this.taskTerminals.add(terminal);
      return this.outputs.get(terminal);
    });
    return Promise.race([Promise.any(matches).catch(() => undefined), delay(2 * SECOND_MS, undefined)]);
  }

  private report(send: () => Promise<unknown>): void {
    this.reports = this.reports
      .then(send)
      .catch((error: unknown) => this.log("warn", `A task went unreported: ${messageOf(error)}`));
  }
}

function describe({ name, source, scope }: vscode.Task) {
  const folder = typeof scope === "object" ? scope : vscode.workspace.workspaceFolders?.[0];
  return { name, source, folder: folder?.uri.fsPath };
}
