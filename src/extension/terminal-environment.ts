import { delimiter, dirname } from "node:path";
import type * as vscode from "vscode";
import { homePaths } from "../overseer/base/home";
import type { Log } from "../overseer/base/log";
import { launcherPath } from "../overseer/install/launcher";
import { follow, serially } from "./follow";
import type { HostLink } from "./host-link";

const PLUGINS = "CLAUDE_CODE_PLUGIN_DIRS";
const REMEMBERED = "watchTerminals";
/** Set while the remembered choice is the person's latest, and the host has yet to hear of it. */
const UNTOLD = "watchTerminalsUntold";

let choose: ((isWatching: boolean) => Promise<void>) | undefined;

/** Takes effect in this window at once, with or without a host, which is told as soon as it will listen. */
export async function chooseToWatchTerminals(isWatching: boolean): Promise<void> {
  await choose?.(isWatching);
}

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
    const plugin = homePaths(link.home).claudePlugin;
    // An editor that was started from one of our terminals has inherited a plugin of ours.
    const theirs = (process.env[PLUGINS] ?? "").split(delimiter).filter((folder) => folder && folder !== plugin);
    variables.replace(PLUGINS, [...theirs, plugin].join(delimiter));
    variables.replace("OVERSEER_HOME", link.home);
    // Again after the shell's start-up files, which may set PATH afresh.
    const always = { applyAtProcessCreation: true, applyAtShellIntegration: true };
    variables.prepend("PATH", `${dirname(launcherPath(link.home))}${delimiter}`, always);
  }

  const { globalState } = context;
  const remembered = () => globalState.get(REMEMBERED) !== false;

  async function agreeWithHost(): Promise<void> {
    if (globalState.get(UNTOLD)) {
      const value = remembered();
      await link.call("settings.set", { key: "watchTerminals", value });
      if (value === remembered()) await globalState.update(UNTOLD, undefined);
    }
    const { watchTerminals } = (await link.call("settings.get", {})).settings;
    if (globalState.get(UNTOLD)) return;
    apply(watchTerminals);
    await globalState.update(REMEMBERED, watchTerminals);
  }

  const agreeSoon = serially(agreeWithHost, log);
  choose = async (isWatching) => {
    apply(isWatching);
    await Promise.all([globalState.update(REMEMBERED, isWatching), globalState.update(UNTOLD, true)]);
    agreeSoon();
  };
  // A terminal may open before the host answers.
  apply(remembered());
  return follow(link, ["settings"], async () => agreeSoon(), log);
}
