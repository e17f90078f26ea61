import * as vscode from "vscode";
import { SECOND_MS } from "../../overseer/base/clock";
import type { Log } from "../../overseer/base/log";
import { HOOKED_VARIABLE } from "../../overseer/terminals/clis/routes";
import { follow, serially } from "../follow";
import type { HostAccess } from "../host-access";
import type { Access, TerminalWatcher } from "../terminal-watcher";

// Nothing tells of a process that starts in a terminal without shell integration.
const LOOK_GAP_MS = 5 * SECOND_MS;

export interface UnwatchedAgent {
  terminal: number;
  agent: string;
  access: Access;
}

/** The agents in this window's terminals that have no session. They are looked for only while the Sessions view shows. */
export class Unwatched implements vscode.Disposable {
  items: UnwatchedAgent[] = [];
  private timer: NodeJS.Timeout | undefined;
  private readonly lookSoon: () => void;
  private readonly updates = new vscode.EventEmitter<void>();
  readonly onUpdate = this.updates.event;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly host: HostAccess,
    private readonly watcher: TerminalWatcher,
    log: Log,
  ) {
    this.lookSoon = serially(() => this.look(), log);
    // A row goes as soon as it has reason to. A new one waits for the timer.
    const lookAgain = async () => this.items.length > 0 && this.lookSoon();
    this.listeners = vscode.Disposable.from(
      this.updates,
      watcher.onChange(lookAgain),
      follow(host, ["sessions"], lookAgain, log),
    );
  }

  setInSight(isInSight: boolean): void {
    clearInterval(this.timer);
    this.timer = isInSight ? setInterval(this.lookSoon, LOOK_GAP_MS) : undefined;
    this.lookSoon();
  }

  dispose(): void {
    clearInterval(this.timer);
    this.listeners.dispose();
  }

  private async look(): Promise<void> {
    if (!this.timer || this.host.status.state !== "connected") return;
    const accesses = new Map<number, Access>();
    for (const terminal of vscode.window.terminals) {
      const access = this.watcher.accessTo(terminal);
      const { creationOptions } = terminal;
      // Codex has its hooks, but says nothing before its first prompt.
      if (access === "at-prompt" || ("env" in creationOptions && creationOptions.env?.[HOOKED_VARIABLE])) continue;
      const pid = await Promise.race([
        terminal.processId,
        new Promise<undefined>((done) => setImmediate(done, undefined)),
      ]);
      if (pid && pid > 0) accesses.set(pid, access);
    }
    const terminals = [...accesses.keys()];
    const found = terminals.length > 0 ? (await this.host.call("terminals.unwatched", { terminals })).items : [];
    this.items = found.map((each) => ({ ...each, access: accesses.get(each.terminal) ?? "unread" }));
    this.updates.fire();
  }
}
