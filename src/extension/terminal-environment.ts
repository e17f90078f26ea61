import { delimiter, dirname } from "node:path";
import type * as vscode from "vscode";
import type { Log } from "../overseer/base/log";
import { launcherPath } from "../overseer/install/launcher";
import { hookEnvironment } from "../overseer/terminals/setup/catalog";
import { follow } from "./follow";
import type { HostLink } from "./host-link";

const REMEMBERED = "watchTerminals";

/** Gives new terminals the hooks and the overseer command. Variables do it all, so no file of the person's is edited. */
export function keepTerminalEnvironment(context: vscode.ExtensionContext, link: HostLink, log: Log): vscode.Disposable {
  const variables = context.environmentVariableCollection;
  variables.description = "Lets Overseer watch agents in this terminal, and adds the overseer command.";
  let applied: boolean | undefined;

  function apply(isWatching: boolean): void {
    if (isWatching === applied) return;
    applied = isWatching;
    if (!isWatching) {
      variables.clear();
      return;
    }
    for (const [name, value] of Object.entries(hookEnvironment(link.home, process.env))) variables.replace(name, value);
    variables.replace("OVERSEER_HOME", link.home);
    // Again after the shell's start-up files, which may set PATH afresh.
    const always = { applyAtProcessCreation: true, applyAtShellIntegration: true };
    variables.prepend("PATH", `${dirname(launcherPath(link.home))}${delimiter}`, always);
  }

  // A terminal may open before the host answers.
  apply(context.globalState.get(REMEMBERED) !== false);
  return follow(
    link,
    ["settings"],
    async () => {
      const { watchTerminals } = (await link.call("settings.get", {})).settings;
      apply(watchTerminals);
      await context.globalState.update(REMEMBERED, watchTerminals);
    },
    log,
  );
}
