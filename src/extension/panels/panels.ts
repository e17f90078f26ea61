import * as vscode from "vscode";
import type { HostAccess } from "../host-access";
import { findDormantTab, showTab } from "./dormant-tab";
import { PANEL_KINDS, type PanelCommand, type PanelFocus, type PanelKind } from "./messages";
import { pageHtml, TITLES } from "./page";
import { Panel } from "./panel";

const WAKE_LIMIT_MS = 3000;

const ICONS: Record<PanelKind, string> = { inbox: "inbox", board: "dashboard", hub: "comment-discussion" };

const viewTypeOf = (kind: PanelKind) => `overseer.${kind}`;

/** The inbox, the board and the hub: at most one of each in a window. */
export class Panels implements vscode.Disposable {
  private readonly live = new Map<PanelKind, Panel>();
  private readonly everLive = new Set<PanelKind>();
  private readonly waking = new Map<PanelKind, { focus: PanelFocus | undefined; limit: NodeJS.Timeout }>();
  private readonly serializers: vscode.Disposable[];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly host: HostAccess,
    private readonly onInteraction: () => void,
  ) {
    this.serializers = PANEL_KINDS.map((kind) =>
      vscode.window.registerWebviewPanelSerializer(viewTypeOf(kind), {
        deserializeWebviewPanel: async (view) => void (this.live.has(kind) ? view.dispose() : this.adopt(kind, view)),
      }),
    );
  }

  open(kind: PanelKind, focus?: PanelFocus): void {
    const dormant = this.everLive.has(kind) ? undefined : findDormantTab(viewTypeOf(kind));
    const live = this.live.get(kind);
    if (dormant) this.wake(kind, dormant, focus);
    else if (live) live.reveal(focus);
    else this.create(kind, focus).turnTo(focus);
  }

  isInSight(kind: PanelKind): boolean {
    return this.live.get(kind)?.isVisible ?? false;
  }

  dispose(): void {
    for (const { limit } of this.waking.values()) clearTimeout(limit);
    vscode.Disposable.from(...this.serializers, ...this.live.values()).dispose();
  }

  /** The old tab holds whatever was half typed. One left by an extension host that restarted never wakes. */
  private wake(kind: PanelKind, tab: vscode.Tab, focus: PanelFocus | undefined): void {
    const replace = () => {
      const dead = findDormantTab(viewTypeOf(kind));
      if (dead) void vscode.window.tabGroups.close(dead);
      this.create(kind, focus);
    };
    this.waking.set(kind, { focus, limit: this.waking.get(kind)?.limit ?? setTimeout(replace, WAKE_LIMIT_MS) });
    void showTab(tab);
  }

  private create(kind: PanelKind, focus: PanelFocus | undefined): Panel {
    // Kept while hidden, so that the place in a list and the outcome of a call are not lost by a change of tab.
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    const view = vscode.window.createWebviewPanel(viewTypeOf(kind), TITLES[kind], vscode.ViewColumn.Active, options);
    return this.adopt(kind, view, !focus?.tab);
  }

  /** An opening is of a page's usual view. One that is restored, or sent to a tab, may show another. */
  private adopt(kind: PanelKind, view: vscode.WebviewPanel, hasOpening = false): Panel {
    const { host, onInteraction } = this;
    const { workspaceState } = this.context;
    const drafts = {
      read: () => workspaceState.get(`drafts.${kind}`),
      write: (written: object) => workspaceState.update(`drafts.${kind}`, written),
    };
    const open = this.open.bind(this);
    const panel = new Panel(view, { host, onInteraction, open, runCommand, pickFiles, drafts });
    this.live.set(kind, panel);
    this.everLive.add(kind);
    view.onDidDispose(() => this.live.delete(kind));
    view.iconPath = new vscode.ThemeIcon(ICONS[kind]);
    loadPage(view.webview, this.context.extensionUri, kind, hasOpening);
    if (hasOpening) void panel.sendOpening(kind);

    const awaited = this.waking.get(kind);
    if (awaited) {
      this.waking.delete(kind);
      clearTimeout(awaited.limit);
      panel.reveal(awaited.focus);
    }
    return panel;
  }
}

function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, kind: PanelKind, hasOpening: boolean): void {
  const root = vscode.Uri.joinPath(extensionUri, "dist", "webview");
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(root, file)).toString();
  webview.options = { enableScripts: true, enableForms: false, enableCommandUris: false, localResourceRoots: [root] };
  webview.html = pageHtml(kind, { folder: root.fsPath, source: webview.cspSource, address }, hasOpening);
}

function runCommand(command: PanelCommand): PromiseLike<unknown> {
  return vscode.commands.executeCommand(command.name, ...("argument" in command ? [command.argument] : []));
}

async function pickFiles(): Promise<string[]> {
  const picked = await vscode.window.showOpenDialog({
    title: "Attach files",
    openLabel: "Attach",
    canSelectMany: true,
  });
  return (picked ?? []).map(({ fsPath }) => fsPath);
}
