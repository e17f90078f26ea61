import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { SECOND_MS } from "../overseer/base/clock";

const KEPT_LENGTH = 250_000;

export interface TaskOutput {
  text: string;
  finished: Promise<void>;
}

/** Keeps the end of what each task's terminal prints. */
export class TaskOutputs implements vscode.Disposable {
  private readonly outputs = new WeakMap<vscode.Terminal, TaskOutput>();
  private readonly taskTerminals = new WeakSet<vscode.Terminal>();
  private readonly listener = vscode.window.onDidStartTerminalShellExecution((event) => this.startReading(event));

  constructor(private readonly onOutput: () => void) {}

  /** By pid, since a reused terminal still has the last task's name. */
  async find(pid: number): Promise<{ terminal: vscode.Terminal; output: TaskOutput | undefined } | undefined> {
    const matches = vscode.window.terminals.map(async (terminal) => {
      if ((await terminal.processId) !== pid) throw new Error("This is another task's terminal.");
      this.taskTerminals.add(terminal);
      return { terminal, output: this.outputs.get(terminal) };
    });
    return Promise.race([Promise.any(matches).catch(() => undefined), delay(2 * SECOND_MS, undefined)]);
  }

  dispose(): void {
    this.listener.dispose();
  }

  /** Output that is not read from this very tick is lost, and the task is named only later. */
  private startReading({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): void {
    // The editor keeps all that is read in memory, so a terminal that the person types in is left alone.
    if (terminal.state.isInteractedWith && !this.taskTerminals.has(terminal)) return;
    const stream = execution.read();
    const output: TaskOutput = { text: "", finished: Promise.resolve() };
    output.finished = (async () => {
      for await (const data of stream) {
        output.text += data;
        // Cutting copies the text, so it is done seldom.
        if (output.text.length > 2 * KEPT_LENGTH) output.text = output.text.slice(-KEPT_LENGTH);
        this.onOutput();
      }
    })();
    this.outputs.set(terminal, output);
  }
}
