import { delimiter, dirname } from "node:path";
import type * as vscode from "vscode";
import type { Log } from "../overseer/base/log";
import { launcherPath } from "../overseer/install/launcher";
import { hookEnvironment } from "../overseer/terminals/setup/catalog";
import { follow, serially } from "./follow";
import type { HostLink } from "./host-link";

const REMEMBERED = "watchTerminals";
/** Set while the remembered choice is the person's latest, and the host has yet to hear of it. */
const UNTOLD = "watchTerminalsUntold";

export interface TerminalEnvironment extends vscode.Disposable {
  /** Takes effect in this window at once, with or without a host, which is told as soon as it will listen. */
  choose(isWatching: boolean): Promise<void>;
}

/** Gives new terminals the hooks and the overseer command. Variables do it all, so no file of the person's is edited. */
export function keepTerminalEnvironment(
  context: vscode.ExtensionContext,
  link: HostLink,
  log: Log,
): TerminalEnvironment {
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
  async function choose(isWatching: boolean): Promise<void> {
    apply(isWatching);
    await Promise.all([globalState.update(REMEMBERED, isWatching), globalState.update(UNTOLD, true)]);
    agreeSoon();
  }
  // A terminal may open before the host answers.
  apply(remembered());
  const following = follow(link, ["settings"], async () => agreeSoon(), log);
  return { choose, dispose: () => following.dispose() };
}
