import type * as vscode from "vscode";
import type { InputOf } from "../../overseer/api/operations";
import { messageOf, OverseerError } from "../../overseer/base/errors";
import type { HostAccess } from "../host-access";
import {
  envelope,
  type MessageToPage,
  type PanelCommand,
  type PanelFocus,
  type PanelKind,
  type PanelOperation,
  panelRequest,
} from "./messages";
import { fetchOpening } from "./opening";
import { keepPasted } from "./pasted-files";

interface Needs {
  host: HostAccess;
  onInteraction(): void;
  open(kind: PanelKind, focus: PanelFocus): void;
  runCommand(command: PanelCommand): PromiseLike<unknown>;
  pickFiles(): Promise<string[]>;
  drafts: { read(): unknown; write(drafts: object): PromiseLike<void> };
}

/** Carries one page's requests to the host and the editor, and the host's news to the page. */
export class Panel implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable[];
  private readonly untoldTopics = new Set<string>();
  private untoldFocus: PanelFocus | undefined;
  private isListening = false;
  private isDisposed = false;

  constructor(
    private readonly view: vscode.WebviewPanel,
    private readonly needs: Needs,
  ) {
    this.subscriptions = [
      view.webview.onDidReceiveMessage((message: unknown) => this.answer(message)),
      view.onDidChangeViewState(() => this.catchUp()),
      view.onDidDispose(() => this.dispose()),
      needs.host.onStatus((status) => this.post({ type: "status", status })),
      needs.host.onChange((topics) => {
        for (const topic of topics) this.untoldTopics.add(topic);
        this.catchUp();
      }),
    ];
  }

  get isVisible(): boolean {
    return this.view.visible;
  }

  reveal(focus: PanelFocus | undefined): void {
    this.view.reveal();
    this.turnTo(focus);
  }

  turnTo(focus: PanelFocus | undefined): void {
    this.untoldFocus = focus;
    this.catchUp();
  }

  /** Call it as the page begins to load. The editor keeps the message until it has. */
  async sendOpening(kind: PanelKind): Promise<void> {
    // Without it the page only draws later, and its own calls say what is wrong.
    const opening = await fetchOpening(this.needs.host, kind).catch(() => undefined);
    if (opening) this.post({ type: "opening", opening });
  }

  /** Leaves the tab open, so that the editor can restore it. */
  dispose(): void {
    this.isListening = false;
    this.isDisposed = true;
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** A hidden page is told nothing, so it fetches nothing and marks nothing as read. */
  private catchUp(): void {
    if (!this.isListening || !this.view.visible) return;
    if (this.untoldTopics.size > 0) this.post({ type: "changed", topics: [...this.untoldTopics] });
    if (this.untoldFocus) this.post({ type: "focus", focus: this.untoldFocus });
    this.untoldTopics.clear();
    this.untoldFocus = undefined;
  }

  private async answer(message: unknown): Promise<void> {
    const { data } = envelope.safeParse(message);
    if (!data) return;
    try {
      this.post({ type: "result", id: data.id, output: await this.perform(data.request) });
    } catch (error) {
      this.post({ type: "error", id: data.id, message: messageOf(error) });
    }
  }

  private async perform(unchecked: unknown): Promise<unknown> {
    const { host, onInteraction, open, runCommand, pickFiles, drafts } = this.needs;
    const { data: request } = panelRequest.safeParse(unchecked);
    if (!request) throw new OverseerError("forbidden", "A panel may not ask for that. Reload the window.");
    switch (request.type) {
      case "call":
        return host.call(request.name, request.input as InputOf<PanelOperation>);
      case "command":
        await runCommand(request.command);
        return undefined;
      case "pickFiles":
        return pickFiles();
      case "keepFile":
        return keepPasted(
          (await host.call("host.status", {})).home,
          request.name,
          Buffer.from(request.base64, "base64"),
        );
      case "keepDrafts":
        return drafts.write(request.drafts);
      case "keptDrafts":
        return drafts.read();
      case "touched":
        return onInteraction();
      case "open":
        return open(request.kind, request.focus);
      case "ready":
        this.isListening = true;
        // It has fetched nothing yet.
        this.untoldTopics.clear();
        this.post({ type: "status", status: host.status });
        return this.catchUp();
    }
  }

  private post(message: MessageToPage): void {
    if (!this.isDisposed && (this.isListening || message.type === "opening" || "id" in message))
      void this.view.webview.postMessage(message);
  }
}
