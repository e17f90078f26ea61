import * as vscode from "vscode";
import type { Log } from "../overseer/base/log";
import type { Prompted } from "../overseer/windows/windows";
import { serially } from "./follow";
import type { HostLink } from "./host-link";

// When a terminal closes, the editor switches to another by itself.
const AROUND_A_CLOSE_MS = 500;

/**
 * Tells the host this window's terminals, and which one the person is looking at. The editor does not say where the
 * keyboard is, so looking starts when they prompt an agent or switch to a terminal, and ends on any sign of another interest.
 */
export class WindowReport implements vscode.Disposable {
  private readonly pids = new Map<vscode.Terminal, number>();
  private lookingAt: vscode.Terminal | undefined;
  private lookedAwayAt = 0;
  private turnedAt: number | undefined;
  private closedAt = 0;
  private readonly report: () => void;
  private readonly listeners: vscode.Disposable;

  constructor(link: HostLink, log: Log) {
    this.report = serially(async () => {
      if (link.status.state !== "connected") return;
      await link.call("windows.report", {
        window: link.window,
        focused: vscode.window.state.focused,
        trusted: vscode.workspace.isTrusted,
        silenced: vscode.workspace.getConfiguration("overseer").get("notifications") === "off",
        folders: vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath),
        terminals: [...this.pids.values()],
        lookingAt: (this.lookingAt && this.pids.get(this.lookingAt)) ?? null,
      });
    }, log);
    const { window } = vscode;
    this.listeners = vscode.Disposable.from(
      link.onStatus(this.report),
      link.onPrompted((prompted) => this.notePrompt(prompted)),
      vscode.workspace.onDidGrantWorkspaceTrust(this.report),
      vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("overseer") && this.report()),
      window.onDidOpenTerminal((terminal) => void this.learnPid(terminal)),
      // A terminal that is relaunched, or reused for a task, gets a new process.
      window.onDidChangeTerminalShellIntegration(({ terminal }) => void this.learnPid(terminal)),
      window.onDidCloseTerminal((terminal) => this.noteClose(terminal)),
      window.onDidChangeActiveTerminal((terminal) => this.lookAt(terminal)),
      window.onDidChangeActiveTextEditor((editor) => editor && this.lookAway()),
      // An agent's edit to an open file moves the selection too, but has no kind.
      window.onDidChangeTextEditorSelection(({ kind }) => kind !== undefined && this.lookAway()),
      window.onDidChangeWindowState(({ focused, active }) => {
        if (!focused || !active) this.lookAway();
        this.report();
      }),
    );
    for (const terminal of window.terminals) void this.learnPid(terminal);
  }

  terminalWith(pid: number): vscode.Terminal | undefined {
    return [...this.pids].find(([, each]) => each === pid)?.[0];
  }

  lookAt(terminal: vscode.Terminal | undefined): void {
    this.lookingAt = terminal;
    this.turnedAt = Date.now() - this.closedAt < AROUND_A_CLOSE_MS ? undefined : Date.now();
    this.report();
  }

  /** When the person last turned to this terminal, if they have not turned away since. */
  turnedToAt(terminal: vscode.Terminal): number | undefined {
    return this.lookingAt === terminal && vscode.window.state.focused ? this.turnedAt : undefined;
  }

  lookAway(): void {
    this.lookedAwayAt = Date.now();
    if (this.lookingAt) this.lookAt(undefined);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** News of a prompt comes a moment late, by when the person may have turned to something else. */
  private notePrompt({ terminal, at }: Prompted): void {
    const isStillThere = at > this.lookedAwayAt && vscode.window.state.focused && vscode.window.state.active;
    const prompted = this.terminalWith(terminal);
    if (isStillThere && prompted === vscode.window.activeTerminal) this.lookAt(prompted);
    else this.report();
  }

  private noteClose(terminal: vscode.Terminal): void {
    this.closedAt = Date.now();
    if (this.closedAt - (this.turnedAt ?? 0) < AROUND_A_CLOSE_MS) this.turnedAt = undefined;
    if (this.pids.delete(terminal)) this.report();
  }

  private async learnPid(terminal: vscode.Terminal): Promise<void> {
    const pid = await terminal.processId;
    if (!pid || pid < 0 || pid === this.pids.get(terminal) || !vscode.window.terminals.includes(terminal)) return;
    this.pids.set(terminal, pid);
    this.report();
  }
}
