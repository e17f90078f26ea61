import * as vscode from "vscode";
import type { HostLink } from "../host-link";
import { literal } from "../inert";
import { assigningChanged } from "./assign-changed";
import { endTime } from "./end-time";
import type { Fleet } from "./fleet";
import { topCards } from "./top-cards";

const TROUBLE_LABELS = {
  "not-responding": "not responding",
  "other-version": "needs an update",
  failed: "cannot start",
};

export function showStatusBar(fleet: Fleet, link: HostLink): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("inbox", vscode.StatusBarAlignment.Left, 10);
  item.name = "Overseer Inbox";
  const set = assigningChanged(item);
  const { remoteName } = vscode.env;
  const ownHome = remoteName && `This remote window has its own home (${link.home}), with its own inbox and agents.`;

  function tooltipOf(summary: string): vscode.MarkdownString {
    const { status } = link;
    const { cards, more } = topCards(fleet);
    const rows = cards.map(({ line }) => literal(line));
    const until = fleet.doNotDisturbUntil;
    const quiet = until && literal(`Do not disturb until ${endTime(until)}. "Overseer: End Do Not Disturb" ends it.`);
    const paragraphs =
      status.state === "connected"
        ? [
            `**Overseer: ${summary}**`,
            literal(status.storageRefusal ?? ""),
            [...rows, ...(more ? [more] : [])].map((row) => `- ${row}`).join("\n"),
            quiet,
          ]
        : [literal(status.message)];
    return new vscode.MarkdownString([...paragraphs, literal(ownHome ?? "")].filter(Boolean).join("\n\n"));
  }

  function draw(): void {
    const { status } = link;
    const total = fleet.badge;
    const { paused } = fleet.agents;
    const quietUntil = fleet.doNotDisturbUntil && endTime(fleet.doNotDisturbUntil);
    const trouble = status.state !== "connected" && status.state !== "connecting" && TROUBLE_LABELS[status.state];
    const refusal = status.state === "connected" ? status.storageRefusal : undefined;
    const summary = trouble || (total === 0 ? "nothing needs you" : `${total} in the inbox`);
    const icon = status.state === "connecting" ? "sync~spin" : paused ? "debug-pause" : "inbox";
    const notes = [...(paused ? ["paused"] : []), ...(refusal ? ["cannot save"] : [])].join(", ");
    const text = [`$(${refusal ? "warning" : icon})`, total, notes, quietUntil && `$(bell-slash) until ${quietUntil}`];
    const isUrgent = trouble || refusal || (fleet.counts.blocking > 0 && !quietUntil);
    const label = [`Overseer: ${summary}`, notes, quietUntil && `do not disturb until ${quietUntil}`];
    set({
      text: trouble ? `$(warning) Overseer ${trouble}` : text.filter(Boolean).join(" "),
      command: trouble ? "overseer.explainHost" : "overseer.openInbox",
      backgroundColor: isUrgent ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined,
      accessibilityInformation: { label: label.filter(Boolean).join(", "), role: "button" },
    });
    const tooltip = tooltipOf(summary);
    // A new one closes the hover that the person may be reading.
    if (typeof item.tooltip !== "object" || item.tooltip.value !== tooltip.value) item.tooltip = tooltip;
  }

  draw();
  item.show();
  return vscode.Disposable.from(item, fleet.onUpdate(draw));
}
