import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { SECOND_MS } from "../overseer/base/clock";
import { messageOf } from "../overseer/base/errors";
import type { Log } from "../overseer/base/log";
import type { Problems } from "../overseer/sessions/session";
import { serially } from "./follow";
import type { HostAccess } from "./host-access";
import { type TaskOutput, TaskOutputs } from "./task-outputs";
import { problemsIn } from "./task-problems";
import type { WindowReport } from "./window-report";

const TAIL_LENGTH = 32_000;
const RECOUNT_GAP_MS = SECOND_MS / 2;
const LATE_PROBLEMS_MS = 5 * SECOND_MS;
// The editor reveals a task's terminal as it starts or fails, and a program's first query of its terminal reads as typing.
const EDITORS_OWN_DOING_MS = SECOND_MS;

interface Run {
  task: vscode.Task;
  startedAt: number;
  located: Promise<void>;
  terminal?: vscode.Terminal | undefined;
  output?: TaskOutput | undefined;
  wasTypedIn?: boolean | undefined;
  problems?: Problems;
}

/** Reports each VS Code task's process to the host, with its problems and the end of its output. */
export class TaskWatcher implements vscode.Disposable {
  private readonly running = new WeakMap<vscode.TaskExecution, Run>();
  /** Each task's latest run, for as long as its problems may change. */
  private readonly followed = new Map<string, Run>();
  private readonly outputs = new TaskOutputs(() => this.recountSoon());
  private readonly recountSoon: () => void;
  // An instant task's end must not overtake its start.
  private reports: Promise<unknown> = Promise.resolve();
  private readonly listeners = vscode.Disposable.from(
    this.outputs,
    vscode.tasks.onDidStartTaskProcess((event) => this.started(event)),
    vscode.tasks.onDidEndTaskProcess((event) => this.ended(event)),
    vscode.languages.onDidChangeDiagnostics(() => this.recountSoon()),
    vscode.window.onDidChangeTerminalState((terminal) => this.noteTyping(terminal)),
  );

  constructor(
    private readonly host: HostAccess,
    private readonly windowReport: WindowReport,
    private readonly log: Log,
  ) {
    this.recountSoon = serially(() => delay(RECOUNT_GAP_MS).then(() => this.recount()), log);
  }

  dispose(): void {
    this.followed.clear();
    this.listeners.dispose();
  }

  private started({ execution, processId }: vscode.TaskProcessStartEvent): void {
    const { task } = execution;
    const located = this.outputs.find(processId).then((found) => {
      Object.assign(run, found, { wasTypedIn: found?.terminal.state.isInteractedWith });
      this.recountSoon();
    });
    const run: Run = { task, startedAt: Date.now(), located };
    this.running.set(execution, run);
    this.followed.set(keyOf(task), run);
    // A task that an extension runs in its own terminal has no process.
    if (processId > 0) this.report(() => this.host.call("tasks.started", { ...describe(task), pid: processId }));
  }

  private ended({ execution, exitCode }: vscode.TaskProcessEndEvent): void {
    const run = this.running.get(execution);
    const seen = run && { durationMs: Math.max(0, Date.now() - run.startedAt), wasWatched: this.isWatched(run) };
    const key = keyOf(execution.task);
    setTimeout(() => this.followed.get(key) === run && this.followed.delete(key), LATE_PROBLEMS_MS);
    this.report(async () => {
      await run?.located;
      // The last output comes a moment after the exit, and never ends for a task that was stopped.
      if (exitCode !== undefined) await Promise.race([run?.output?.finished, delay(SECOND_MS)]);
      if (run?.output) run.problems = problemsIn(run.output.text);
      await this.host.call("tasks.ended", {
        ...describe(execution.task),
        ...seen,
        exitCode: exitCode ?? null,
        output: run?.output?.text.slice(-TAIL_LENGTH) ?? "",
        problems: run?.problems,
      });
    });
  }

  /** The editor tells only of the first key in a terminal. */
  private noteTyping(terminal: vscode.Terminal): void {
    for (const run of this.followed.values()) {
      if (run.terminal !== terminal || run.wasTypedIn || !terminal.state.isInteractedWith) continue;
      run.wasTypedIn = true;
      if (terminal === vscode.window.activeTerminal) this.windowReport.lookAt(terminal);
    }
  }

  /** In doubt it is not, since a card too many costs less than a hidden failure. */
  private isWatched({ task, terminal, startedAt }: Run): boolean {
    // The editor reveals such a task whenever it finds a problem.
    if (task.isBackground && task.presentationOptions.reveal === vscode.TaskRevealKind.Silent) return false;
    const turnedAt = terminal && this.windowReport.turnedToAt(terminal);
    return turnedAt !== undefined && Math.min(turnedAt - startedAt, Date.now() - turnedAt) > EDITORS_OWN_DOING_MS;
  }

  private recount(): void {
    for (const [key, run] of this.followed) {
      this.report(async () => {
        if (!run.output || this.followed.get(key) !== run) return;
        const problems = problemsIn(run.output.text);
        if (isDeepStrictEqual(problems, run.problems)) return;
        await this.host.call("tasks.problems", { ...describe(run.task), problems });
        run.problems = problems;
      });
    }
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

const keyOf = (task: vscode.Task) => JSON.stringify(describe(task));
