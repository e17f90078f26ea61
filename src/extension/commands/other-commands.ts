import type * as vscode from "vscode";
import type { AuditProblems } from "../audit-problems";
import type { HostLink } from "../host-link";
import type { HostThread } from "../host-thread";
import type { Panels } from "../panels/panels";
import { showingProgress } from "../progress";
import type { TerminalEnvironment } from "../terminal-environment";
import type { TerminalWatcher } from "../terminal-watcher";
import type { WindowReport } from "../window-report";
import { agentCommands } from "./agent-commands";
import { attentionCommands } from "./attention-commands";
import { auditCommands } from "./audit-commands";
import { cardCommands } from "./card-commands";
import { crewCommands } from "./crew-commands";
import { crewWorkCommands } from "./crew-work-commands";
import { diagnoseCommands } from "./diagnose-commands";
import { fleetCommands } from "./fleet-commands";
import { keepingCommands } from "./keeping-commands";
import { nextCommand } from "./next-command";
import type { Commands } from "./register";
import { screenCommands } from "./screen-commands";
import { serverCommands } from "./server-commands";
import { setupCommands } from "./setup-commands";
import { standingCommands } from "./standing-commands";
import { terminalCommands } from "./terminal-commands";
import { watcherCommands } from "./watcher-commands";
import { workerCommands } from "./worker-commands";

export interface Parts {
  link: HostLink;
  thread: HostThread;
  panels: Panels;
  report: WindowReport;
  problems: AuditProblems;
  watcher: TerminalWatcher;
  terminals: TerminalEnvironment;
  channel: vscode.OutputChannel;
}

/**
 * What dist/node/commands.cjs holds: every command but those that show a view. That bundle has its own copy of each module,
 * so whatever state it shares with the rest of the extension comes in `Parts`.
 */
export function otherCommands({
  link,
  thread,
  panels,
  report,
  problems,
  watcher,
  terminals,
  channel,
}: Parts): Commands {
  const host = showingProgress(link);
  return {
    ...cardCommands(host, link),
    ...attentionCommands(host),
    ...diagnoseCommands(host),
    ...auditCommands(host, problems),
    ...nextCommand(host, panels, report),
    ...agentCommands(host),
    ...keepingCommands(host),
    ...standingCommands(host),
    ...workerCommands(host),
    ...serverCommands(host),
    ...crewCommands(host),
    ...crewWorkCommands(host),
    ...fleetCommands(host),
    ...watcherCommands(host),
    ...terminalCommands(host),
    ...screenCommands(host, watcher, report),
    ...setupCommands(link, thread, terminals, channel),
  };
}
