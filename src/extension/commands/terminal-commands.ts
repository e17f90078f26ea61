import * as vscode from "vscode";
import * as z from "zod/mini";
import { findProgram } from "../../overseer/backends/find-command";
import { SECOND_MS } from "../../overseer/base/clock";
import { OverseerError } from "../../overseer/base/errors";
import { thisMachine } from "../../overseer/install/machine";
import { TERMINAL_CLIS } from "../../overseer/terminals/clis/catalog";
import { CLI_NAMES, type CliName, cliNamed } from "../../overseer/terminals/clis/names";
import { HOOK_SETUPS, hookedLaunch } from "../../overseer/terminals/setup/catalog";
import { installHooks, isOptedIn, optInPath, uninstallHooks } from "../../overseer/terminals/setup/opt-in";
import type { HostLink } from "../host-link";
import { tell } from "../messages";
import { confirm, pick } from "../prompts";
import type { Commands } from "./register";
import { runInTerminal } from "./run-in-terminal";

const INTEGRATION_WAIT_MS = 5 * SECOND_MS;

/** Both commands take a CLI's name, and ask for one otherwise. */
export function terminalCommands({ home }: Pick<HostLink, "home">): Commands {
  const target = () => ({ home, ...thisMachine() });

  async function offerOptIn(cli: CliName): Promise<boolean> {
    const detail = `This adds Overseer's hooks to ${optInPath(cli, target())}, and keeps everything else in it. "overseer hooks remove ${cli}" undoes it.`;
    const question = `Let Overseer watch ${TERMINAL_CLIS[cli].label} wherever it runs?`;
    if (!(await confirm("info", question, detail, "Add Hooks"))) return false;
    installHooks(cli, target());
    return true;
  }

  return {
    async "overseer.newAgentTerminal"(argument) {
      if (!vscode.workspace.isTrusted) {
        throw new OverseerError("refused", "No agent starts in an untrusted workspace. Trust it, then try again.");
      }
      const cli = cliNamed(argument) ?? (await pickCli("Which agent?"));
      if (!cli) return;
      const { label } = TERMINAL_CLIS[cli];
      const program = await findProgram(cli, process.env);
      if (!program) {
        const { installCommand } = HOOK_SETUPS[cli];
        return tell("warning", `${label} was not found. Install it with "${installCommand}", then try again.`, {
          "Run in Terminal": () => runInTerminal(installCommand),
        });
      }
      const folders = vscode.workspace.workspaceFolders ?? [];
      const folder =
        folders.length > 1 ? await vscode.window.showWorkspaceFolderPick({ ignoreFocusOut: true }) : folders[0];
      if (folders.length > 1 && !folder) return;
      const launch = hookedLaunch(cli, target());
      if (!launch && !isOptedIn(cli, target()) && !(await offerOptIn(cli))) {
        tell("info", `${label} starts without hooks, so its state is guessed from its screen.`);
      }
      const widened = Object.entries(program.env).filter(([name, value]) => value !== process.env[name]);
      // Hooks that come as arguments pass through no shell. Without any, a shell starts it, so that its screen can be read.
      const terminal = vscode.window.createTerminal({
        name: label,
        ...(launch && { shellPath: program.file, shellArgs: launch.args ?? [] }),
        env: { ...Object.fromEntries(widened), ...launch?.env },
        ...(folder && { cwd: folder.uri }),
      });
      terminal.show();
      if (!launch) runAtPrompt(terminal, cli);
    },

    async "overseer.installHooks"(argument) {
      const describe = (cli: CliName) => (isOptedIn(cli, target()) ? "added; choose it to remove them" : "");
      const toAdd = cliNamed(z.object({ add: z.string() }).safeParse(argument).data?.add);
      const cli = toAdd ?? cliNamed(argument) ?? (await pickCli("Add Overseer's hooks to which agent?", describe));
      if (!cli) return;
      const { label } = TERMINAL_CLIS[cli];
      if (toAdd || !isOptedIn(cli, target())) {
        if (await offerOptIn(cli)) tell("info", `Added. ${label} reports to Overseer from its next start.`);
      } else if (await confirm("warning", `Remove Overseer's hooks from ${label}?`, "", "Remove")) {
        const [kept] = (await uninstallHooks(cli, target())).kept;
        if (kept) tell("warning", `Kept ${kept.path}: ${kept.reason}`);
        else tell("info", `Removed Overseer's hooks from ${optInPath(cli, target())}.`);
      }
    },
  };
}

/** Waits for shell integration, so that the shell's start-up files cannot swallow the line. */
function runAtPrompt(terminal: vscode.Terminal, line: string): void {
  const run = () => {
    clearTimeout(timer);
    listener.dispose();
    if (!terminal.exitStatus) terminal.sendText(line);
  };
  const timer = setTimeout(run, INTEGRATION_WAIT_MS);
  const listener = vscode.window.onDidChangeTerminalShellIntegration((event) => event.terminal === terminal && run());
}

async function pickCli(title: string, describe = (_cli: CliName) => ""): Promise<CliName | undefined> {
  const items = CLI_NAMES.map((cli) => ({ cli, label: TERMINAL_CLIS[cli].label, description: describe(cli) }));
  return (await pick(items, { title }))?.cli;
}
