import * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import type { Fleet } from "./fleet";
import { agentRow, cardRow, type Row, sessionRow, unwatchedRow } from "./tree-items";
import type { Unwatched } from "./unwatched";

class FlatTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  private rows: Row[] = [];
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;

  constructor(id: string) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  getChildren(parent?: Row): Row[] {
    return parent ? [] : this.rows;
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  /** A redraw closes the hover that the person may be reading, so there is none without a change. */
  show(rows: Row[]): void {
    if (JSON.stringify(rows) === JSON.stringify(this.rows)) return;
    this.rows = rows;
    this.changes.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.changes.dispose();
  }
}

export function showTrees(fleet: Fleet, host: HostAccess, unwatched: Unwatched): vscode.Disposable {
  const agents = new FlatTree("overseer.agents");
  const sessions = new FlatTree("overseer.sessions");
  const inbox = new FlatTree("overseer.inbox");
  if (vscode.env.remoteName)
    agents.view.description = `${vscode.env.remoteName === "wsl" ? "WSL" : "remote"}: its own home`;
  const contexts = new Map<string, unknown>();

  function setContext(name: string, value: unknown): void {
    if (contexts.get(name) !== value) void vscode.commands.executeCommand("setContext", `overseer.${name}`, value);
    contexts.set(name, value);
  }

  function draw(): void {
    const { status } = host;
    const total = fleet.badge;
    const isLive = (session: { state: string }) => session.state !== "ended";
    agents.show(fleet.agents.items.map(agentRow));
    sessions.show([
      ...fleet.sessions.filter(isLive).map(sessionRow),
      ...(fleet.watchTerminals ? unwatched.items.map(unwatchedRow) : []),
      ...fleet.sessions.filter((session) => !isLive(session)).map(sessionRow),
    ]);
    inbox.show(fleet.inbox.items.map(cardRow));
    inbox.view.badge = total > 0 ? { value: total, tooltip: `${total} in Overseer's inbox` } : undefined;
    agents.view.message = status.state === "connected" ? adviceFor(fleet) : status.message;
    setContext("link", status.state);
    setContext("paused", fleet.agents.paused);
    setContext("watchTerminals", fleet.watchTerminals);
  }

  draw();
  unwatched.setInSight(sessions.view.visible);
  const showing = sessions.view.onDidChangeVisibility(({ visible }) => unwatched.setInSight(visible));
  return vscode.Disposable.from(agents, sessions, inbox, showing, unwatched.onUpdate(draw), fleet.onUpdate(draw));
}

function adviceFor({ agents }: Fleet): string | undefined {
  if (agents.paused) return "Everything is paused.";
  if (agents.items.every((agent) => !agent.switchedOn))
    return "Switch the overseer on to have it answer your agents' questions.";
  return agents.items.find((agent) => agent.detail)?.detail ?? undefined;
}
