import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { SECOND_MS } from "../overseer/base/clock";
import type { Log } from "../overseer/base/log";
import { programName } from "../overseer/terminals/recognising/launchers";
import { agentIn } from "../overseer/terminals/recognising/recognise";
import { follow } from "./follow";
import type { HostLink } from "./host-link";
import { type ScreenReport, ScreenReports } from "./screen-reports";
import { ScreenThread } from "./screen-thread";

// A window takes its terminals back a moment after it has loaded.
const RESTORING_MS = 3 * SECOND_MS;
// What a shell gives for a job that Ctrl+Z stopped, on macOS and on Linux.
const SUSPENDED = [146, 148];
const SHELL = /^(?:\w{0,3}sh|powershell|cmd|nu|wsl)$/;

/** What the editor lets us see of a terminal. `unread` has a command whose output can be had from now on. */
export type Access = "unread" | "at-prompt" | "started-earlier" | "no-integration" | "no-shell";

interface Watch {
  id: string;
  agent: string | null;
  isLate: boolean;
  stopDrawing?: () => void;
}

interface Watching {
  execution?: vscode.TerminalShellExecution | undefined;
  /** The id of its watch, when the person chose to have every command read. */
  adoption?: string | undefined;
  watch?: Watch | undefined;
  suspended?: string | null | undefined;
}

/** Has the screens read of the agents that start in this window's terminals, and of the terminals that the person chooses. */
export class TerminalWatcher implements vscode.Disposable {
  private readonly terminals = new WeakMap<vscode.Terminal, Watching>();
  private readonly older = new WeakSet(vscode.window.terminals);
  private settings = { watchTerminals: true, agentPatterns: [] as string[] };
  private readonly thread: ScreenThread;
  private readonly reports: ScreenReports;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  private readonly listeners: vscode.Disposable;

  constructor(link: HostLink, script: string, log: Log) {
    this.thread = new ScreenThread(script, log);
    this.reports = new ScreenReports(link, log);
    const readSettings = async () => {
      this.settings = (await link.call("settings.get", {})).settings;
      if (this.settings.watchTerminals) return;
      for (const terminal of vscode.window.terminals) if (!this.stateOf(terminal).adoption) this.stop(terminal);
    };
    const restoredBy = Date.now() + RESTORING_MS;
    const { window } = vscode;
    this.listeners = vscode.Disposable.from(
      this.thread,
      this.reports,
      this.changes,
      follow(link, ["settings"], readSettings, log),
      window.onDidOpenTerminal((terminal) => Date.now() < restoredBy && this.older.add(terminal)),
      window.onDidStartTerminalShellExecution((event) => this.started(event)),
      window.onDidEndTerminalShellExecution((event) => this.ended(event)),
      window.onDidCloseTerminal((terminal) => this.stop(terminal, "ended")),
    );
  }

  isWatched(terminal: vscode.Terminal): boolean {
    const { watch, adoption } = this.stateOf(terminal);
    return (watch ?? adoption) !== undefined;
  }

  accessTo(terminal: vscode.Terminal): Access {
    const state = this.stateOf(terminal);
    if (state.execution) return "unread";
    // It is set, if only to undefined, once a command has been seen to end.
    if ("execution" in state || (terminal.shellIntegration && !this.older.has(terminal))) return "at-prompt";
    const program = "shellPath" in terminal.creationOptions && terminal.creationOptions.shellPath;
    if (!terminal.shellIntegration && program && !SHELL.test(programName(program))) return "no-shell";
    const isEnabled = vscode.workspace.getConfiguration("terminal.integrated.shellIntegration").get("enabled");
    return this.older.has(terminal) && (terminal.shellIntegration || isEnabled) ? "started-earlier" : "no-integration";
  }

  /** Reads the running command from now on, and every later one. `agent` is the one that is known to run there. */
  adopt(terminal: vscode.Terminal, agent?: string): void {
    const state = this.stateOf(terminal);
    state.adoption ??= randomUUID();
    const access = this.accessTo(terminal);
    if (!state.watch && access === "unread") this.watch(terminal, agent, { isLate: true });
    else if (!state.watch && access === "at-prompt") this.watch(terminal, undefined);
  }

  stop(terminal: vscode.Terminal, how: "stopped" | "ended" = "stopped"): void {
    const state = this.stateOf(terminal);
    state.watch?.stopDrawing?.();
    if (state.watch) this.show(terminal, state.watch, how);
    Object.assign(state, { watch: undefined, adoption: undefined });
    this.changes.fire();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private started({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): void {
    const state = this.stateOf(terminal);
    const line = execution.commandLine.value;
    const agent = (/^\s*fg\b/.test(line) && state.suspended) || agentIn(line, this.settings.agentPatterns);
    state.execution = execution;
    this.watch(terminal, this.settings.watchTerminals || state.adoption ? agent : undefined);
  }

  private ended({ terminal, execution, exitCode = 0 }: vscode.TerminalShellExecutionEndEvent): void {
    const state = this.stateOf(terminal);
    if (state.execution && state.execution !== execution) return;
    if (state.watch?.agent) state.suspended = SUSPENDED.includes(exitCode) ? state.watch.agent : undefined;
    state.execution = undefined;
    this.watch(terminal, undefined);
  }

  /** Replaces the terminal's watch with the one that its present command, or its prompt, calls for. */
  private watch(terminal: vscode.Terminal, agent: string | undefined, { isLate = false } = {}): void {
    const state = this.stateOf(terminal);
    const { execution, adoption, watch: before } = state;
    const id = agent ? randomUUID() : adoption;
    before?.stopDrawing?.();
    if (before && before.id !== id) this.show(terminal, before, "ended");
    const watch: Watch | undefined = id ? { id, agent: agent ?? null, isLate } : undefined;
    state.watch = watch;
    if (watch && execution)
      watch.stopDrawing = this.thread.draw(execution, (frame) => this.show(terminal, watch, frame));
    if (watch) this.show(terminal, watch, execution ? { rows: [], faint: [], title: "" } : "shell");
    this.changes.fire();
  }

  private show(terminal: vscode.Terminal, { id, agent, isLate }: Watch, shows: ScreenReport["shows"]): void {
    const folder = (this.stateOf(terminal).execution?.cwd ?? terminal.shellIntegration?.cwd)?.fsPath ?? null;
    void terminal.processId.then((pid) => {
      if (pid && pid > 0)
        this.reports.add({ terminal: pid, watch: id, agent, isLate, name: terminal.name, folder, shows });
    });
  }

  private stateOf(terminal: vscode.Terminal): Watching {
    const state = this.terminals.get(terminal) ?? {};
    this.terminals.set(terminal, state);
    return state;
  }
}
