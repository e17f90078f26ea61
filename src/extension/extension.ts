import * as vscode from "vscode";
import type { Log } from "../overseer/base/log";
import { findHome } from "../overseer/install/default-home";
import { thisMachine } from "../overseer/install/machine";
import { AuditProblems } from "./audit-problems";
import { joinChat } from "./chat/participant";
import type { otherCommands } from "./commands/other-commands";
import { registerCommands } from "./commands/register";
import { viewCommands } from "./commands/view-commands";
import { serveCrewFiles } from "./crew-files";
import { lendLanguageModels } from "./editor-models";
import { HostLink } from "./host-link";
import { HostThread } from "./host-thread";
import { offerMcpServer } from "./mcp-provider";
import { announceCards, announceHostTrouble } from "./notifications";
import { Panels } from "./panels/panels";
import { showingProgress } from "./progress";
import { TaskWatcher } from "./task-watcher";
import { keepTerminalEnvironment } from "./terminal-environment";
import { typeAnswers } from "./terminal-input";
import { TerminalWatcher } from "./terminal-watcher";
import { keepContexts } from "./views/contexts";
import { Fleet } from "./views/fleet";
import { showRowBadges } from "./views/row-badges";
import { showStatusBar } from "./views/status-bar";
import { showTrees } from "./views/trees";
import { Unwatched } from "./views/unwatched";
import { WindowReport } from "./window-report";

let thread: HostThread | undefined;

export function activate(context: vscode.ExtensionContext, loadCommands: typeof otherCommands): void {
  const channel = vscode.window.createOutputChannel("Overseer", { log: true });
  const log: Log = (level, message) => {
    try {
      channel[level](message);
    } catch {
      // The channel closes before the host has stopped. The host's own log file has the rest.
    }
  };
  const home = process.env.OVERSEER_HOME ? findHome(thisMachine()) : context.globalStorageUri.fsPath;
  const installation = { home, runtime: process.execPath, cliPath: context.asAbsolutePath("dist/cli.js") };

  thread = new HostThread(context.asAbsolutePath("dist/node/worker.mjs"), installation, log);
  const link = new HostLink(home, thread, log);
  const report = new WindowReport(link, log);
  const fleet = new Fleet(link, log);
  const panels = new Panels(context, link, () => report.lookAway());
  const terminals = keepTerminalEnvironment(context, link, log);
  const problems = new AuditProblems(link, log);
  const watcher = new TerminalWatcher(link, context.asAbsolutePath("dist/node/screens.mjs"), log);
  const unwatched = new Unwatched(link, watcher, log);
  const parts = { link, thread, panels, report, problems, watcher, terminals, channel };

  context.subscriptions.push(
    channel,
    link,
    report,
    fleet,
    panels,
    problems,
    registerCommands(
      context,
      viewCommands(showingProgress(link), panels, fleet, report),
      () => loadCommands(parts),
      log,
    ),
    terminals,
    watcher,
    unwatched,
    typeAnswers(link, report, log),
    new TaskWatcher(link, report, log),
    offerMcpServer(installation),
    lendLanguageModels(link, log),
    joinChat(link),
    serveCrewFiles(link),
    announceCards(link, fleet, () => panels.isInSight("inbox"), log),
    announceHostTrouble(link),
    showTrees(fleet, link, unwatched),
    showRowBadges(fleet),
    keepContexts(fleet, link),
    showStatusBar(fleet, link),
  );
  thread.start();
}

export function deactivate(): Promise<void> | undefined {
  return thread?.stop();
}
