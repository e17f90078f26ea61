import type * as vscode from "vscode";
import type { Log } from "../overseer/base/log";
import { follow } from "./follow";
import type { HostLink } from "./host-link";
import type { WindowReport } from "./window-report";

/** Types the person's answers into this window's terminals. The host decides what and when, and checks that it arrived. */
export function typeAnswers(link: HostLink, report: WindowReport, log: Log): vscode.Disposable {
  const claim = async () => {
    const { input } = await link.call("terminals.claimInput", { window: link.window });
    for (const { terminal, keys } of input) report.terminalWith(terminal)?.sendText(keys, false);
  };
  return follow(link, ["deliveries", "sessions", "windows", "settings", "waits", "screens"], claim, log);
}
