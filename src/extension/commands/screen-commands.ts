import * as vscode from "vscode";
import * as z from "zod/mini";
import { OverseerError } from "../../overseer/base/errors";
import { thisMachine } from "../../overseer/install/machine";
import { cliNamed } from "../../overseer/terminals/clis/names";
import { isOptedIn } from "../../overseer/terminals/setup/opt-in";
import type { HostAccess } from "../host-access";
import { tell } from "../messages";
import type { Access, TerminalWatcher } from "../terminal-watcher";
import { ONLY_GUESSED, WHY_UNREAD } from "../views/watching-words";
import type { WindowReport } from "../window-report";
import type { Commands } from "./register";

const row = z.object({ terminal: z.number(), runs: z.optional(z.string()), session: z.optional(z.string()) });
const run = (command: string, argument: unknown) => () => vscode.commands.executeCommand(command, argument);
const OPEN_SETTING = {
  "Open Setting": run("workbench.action.openSettings", "terminal.integrated.shellIntegration.enabled"),
};

/** Each takes a terminal or a row of the Sessions view, and otherwise acts on the active terminal. */
export function screenCommands(
  link: HostAccess & { home: string },
  watcher: TerminalWatcher,
  report: WindowReport,
): Commands {
  function terminalOf(argument: unknown): vscode.Terminal {
    const pid = row.safeParse(argument).data?.terminal;
    const given = vscode.window.terminals.find((terminal) => terminal === argument);
    const terminal = pid ? report.terminalWith(pid) : (given ?? vscode.window.activeTerminal);
    if (terminal) return terminal;
    throw new OverseerError(
      "not-found",
      pid ? "That terminal is in another window, or has been closed." : "Open a terminal first.",
    );
  }

  /** Hooks work wherever an agent runs, so they are offered beside every other fix. */
  function hookFixes(agent: string | undefined) {
    const cli = cliNamed(agent);
    if (!cli) return {};
    const hasHooks = isOptedIn(cli, { home: link.home, ...thisMachine() });
    const addHooks = hasHooks ? {} : { "Add Hooks": run("overseer.installHooks", cli) };
    return { ...addHooks, "New Agent Terminal": run("overseer.newAgentTerminal", cli) };
  }

  function explain(name: string, access: Access, agent: string | undefined): void {
    const fixes = { ...(access === "no-integration" && OPEN_SETTING), ...hookFixes(agent) };
    tell("warning", `Overseer cannot read ${name}. ${WHY_UNREAD[access].long}`, fixes);
  }

  async function watch(argument: unknown): Promise<void> {
    const terminal = terminalOf(argument);
    const pid = await terminal.processId;
    const agent =
      pid && pid > 0 ? (await link.call("terminals.unwatched", { terminals: [pid] })).items[0]?.agent : undefined;
    const access = watcher.accessTo(terminal);
    const name = agent ?? `"${terminal.name}"`;
    if (access === "no-integration" || access === "no-shell") return explain(name, access, agent);
    const wasWatched = watcher.isWatched(terminal);
    watcher.adopt(terminal, agent);
    if (access === "started-earlier" && agent) return explain(name, access, agent);
    const from = {
      unread: wasWatched ? "" : " from now on. Resize its terminal to have it redraw what is there already",
      "at-prompt": "",
      "started-earlier":
        " from its next command. The editor gives no output of one that is running already, nor any without shell integration",
    }[access];
    tell("info", `Overseer is watching ${name}${from}. Without hooks, its state is a guess.`);
  }

  return {
    "overseer.watchThisTerminal": watch,

    "overseer.stopWatchingTerminal"(argument) {
      const terminal = terminalOf(argument);
      if (watcher.isWatched(terminal)) watcher.stop(terminal);
      else tell("info", `Overseer is not reading "${terminal.name}".`);
    },

    "overseer.fixWatching"(argument) {
      const { runs, session } = row.parse(argument);
      if (session) return tell("info", `${ONLY_GUESSED} Hooks take effect when it next starts.`, hookFixes(runs));
      const access = watcher.accessTo(terminalOf(argument));
      return access === "unread" ? watch(argument) : explain(runs ?? "it", access, runs);
    },
  };
}
