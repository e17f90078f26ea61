import * as vscode from "vscode";
import type { HostLink } from "../host-link";
import type { Fleet } from "./fleet";

const CARDS_IN_TOOLTIP = 5;

const TROUBLE_LABELS = {
  "not-responding": "not responding",
  "other-version": "needs an update",
  failed: "cannot start",
};

export function showStatusBar(fleet: Fleet, link: HostLink): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("inbox", vscode.StatusBarAlignment.Left, 10);
  item.name = "Overseer Inbox";
  const { remoteName } = vscode.env;
  const ownHome = remoteName && `This remote window has its own home (${link.home}), with its own inbox and agents.`;

  function draw(): void {
    const { status } = link;
    const { items, blocking } = fleet.inbox;
    const total = fleet.badge;
    const { paused } = fleet.agents;
    const trouble = status.state !== "connected" && status.state !== "connecting" && TROUBLE_LABELS[status.state];
    const refusal = status.state === "connected" ? status.storageRefusal : undefined;
    const summary = trouble || (total === 0 ? "nothing needs you" : `${total} in the inbox`);
    const icon = status.state === "connecting" ? "sync~spin" : paused ? "debug-pause" : "inbox";
    const notes = [...(paused ? ["paused"] : []), ...(refusal ? ["cannot save"] : [])].join(", ");
    item.text = trouble
      ? `$(warning) Overseer ${trouble}`
      : `$(${refusal ? "warning" : icon})${total > 0 ? ` ${total}` : ""}${notes && ` ${notes}`}`;
    item.command = trouble ? "overseer.explainHost" : "overseer.openInbox";
    item.backgroundColor =
      trouble || refusal || blocking > 0 ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.accessibilityInformation = { label: `Overseer: ${summary}${notes && `, ${notes}`}`, role: "button" };
    const cards = items.slice(0, CARDS_IN_TOOLTIP).map((card) => `• ${card.source}: ${card.title}`);
    const lines = status.state === "connected" ? [`Overseer: ${summary}`, refusal, ...cards] : [status.message];
    // Appended as text, so that nothing in a title becomes a link, an image or an icon.
    item.tooltip = new vscode.MarkdownString().appendText([...lines, ownHome].filter(Boolean).join("\n"));
  }

  draw();
  item.show();
  return vscode.Disposable.from(item, fleet.onUpdate(draw));
}
