import * as vscode from "vscode";
import { HOUR_MS } from "../overseer/base/clock";
import type { Log } from "../overseer/base/log";
import { deservesNotification } from "../overseer/inbox/urgency";
import { CardToast } from "./card-toast";
import { afterBadge, follow } from "./follow";
import type { HostLink } from "./host-link";
import { tell } from "./messages";
import type { Fleet } from "./views/fleet";

function whatToAnnounce(isInboxInSight: boolean) {
  const choice = vscode.workspace.getConfiguration("overseer").get("notifications");
  if (choice === "off" || isInboxInSight) return "none";
  return choice === "blocking" ? "blocking" : "all";
}

/** Announces new cards. The host gives each to one window, the focused one, once. */
export function announceCards(
  link: HostLink,
  fleet: Fleet,
  isInboxInSight: () => boolean,
  log: Log,
): vscode.Disposable {
  const toast = new CardToast(link, () => isInboxInSight() || fleet.doNotDisturbUntil !== null, log);
  async function claim(): Promise<void> {
    await afterBadge();
    if (!vscode.window.state.focused) return;
    const announces = whatToAnnounce(isInboxInSight());
    const claimed = await link.call("windows.claimNotifications", { window: link.window, announces });
    const cards = claimed.cards.filter(deservesNotification);
    if (cards.length > 0 && !isInboxInSight()) toast.add(cards);
  }
  return vscode.Disposable.from(toast, follow(link, ["cards", "windows", "settings"], claim, log));
}

/** Says, once for each, what keeps this window from its host or the host from saving. A window without the focus waits until it has it. */
export function announceHostTrouble(link: HostLink): vscode.Disposable {
  let announced: string | undefined;
  let refusalAnnouncedAt = -Infinity;
  function announce(): void {
    const { status } = link;
    if (status.state === "connected" && status.storageRefusal && vscode.window.state.focused) {
      // A disk that is nearly full takes one write and refuses the next, which is all the same trouble.
      if (performance.now() - refusalAnnouncedAt > HOUR_MS) tell("error", status.storageRefusal);
      refusalAnnouncedAt = performance.now();
    }
    if (status.state === "connected") announced = undefined;
    else if (status.state !== "connecting" && status.message !== announced && vscode.window.state.focused) {
      announced = status.message;
      explainHostTrouble(link);
    }
  }
  return vscode.Disposable.from(link.onStatus(announce), vscode.window.onDidChangeWindowState(announce));
}

export function explainHostTrouble({ status }: Pick<HostLink, "status">): void {
  if (status.state === "connected") return;
  const run = (command: string) => () => vscode.commands.executeCommand(command);
  const showLog = { "Show Log": run("overseer.showLog") };
  if (status.state === "not-responding")
    tell("warning", status.message, { "End It": run("overseer.endHost"), ...showLog });
  else tell(status.state === "connecting" ? "info" : "error", status.message, showLog);
}
