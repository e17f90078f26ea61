import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { findProgram } from "../../backends/find-command";
import { runBriefly } from "../../base/run-briefly";
import { oneLine } from "../../base/text";
import { launcherPath } from "../../install/launcher";
import type { Settings } from "../../settings/settings";
import { TERMINAL_CLIS } from "../../terminals/clis/catalog";
import { CLI_NAMES, type CliName } from "../../terminals/clis/names";
import { HOOK_SETUPS } from "../../terminals/setup/catalog";
import { hookArguments, type Target } from "../../terminals/setup/hook-setup";
import { isOptedIn } from "../../terminals/setup/opt-in";
import type { Check } from "./check";

export interface HookNeeds {
  home: string;
  env: NodeJS.ProcessEnv;
  settings: Settings;
}

type Verdict = Omit<Check, "area" | "name">;

export async function checkHooks({ home, env, settings }: HookNeeds, abandoned: AbortSignal): Promise<Check[]> {
  const target = { home, env, platform: process.platform, userHome: env.HOME ?? env.USERPROFILE ?? homedir() };
  const checks: Check[] = [{ area: "hooks", name: "The overseer command", ...(await launcher(target, abandoned)) }];
  for (const cli of CLI_NAMES) {
    const { installCommand: command } = HOOK_SETUPS[cli];
    const verdict: Verdict = (await findProgram(cli, env))
      ? hooksOf(cli, target, settings.read().watchTerminals)
      : { status: "note", found: "Not installed.", fix: `To use it: ${command}`, action: { type: "run", command } };
    checks.push({ area: "hooks", name: TERMINAL_CLIS[cli].label, ...verdict });
  }
  return checks;
}

async function launcher({ home, env }: Target, abandoned: AbortSignal): Promise<Verdict> {
  const command = launcherPath(home);
  const { fault, output } = await runBriefly({ command, args: ["--version"], cwd: home, env }, abandoned);
  if (!fault) return { status: "ok", found: "It runs, so hooks can report." };
  const found = `Every hook runs ${command}, which fails. ${fault} ${oneLine(output, 300)}`.trim();
  return { status: "problem", found, fix: "Reload the window or restart the daemon, which writes it again." };
}

function hooksOf(cli: CliName, target: Target, isWatching: boolean): Verdict {
  const { environment, launch, optIn } = HOOK_SETUPS[cli];
  const ours = optIn(target);
  const add = { fix: `Add its hooks: overseer hooks install ${cli}`, action: { type: "add-hooks", cli } } as const;
  const claudeSettings = join(dirname(ours.path), "settings.json");
  if (cli === "claude" && parse(textOf(claudeSettings))?.disableAllHooks === true)
    return { status: "problem", found: "Its hooks are off.", fix: `Remove disableAllHooks from ${claudeSettings}.` };
  if (isOptedIn(cli, target)) {
    if (textOf(ours.path).includes("content" in ours ? ours.content : hookArguments(cli, true)))
      return { status: "ok", found: `It reports wherever it runs, through ${ours.path}.` };
    return { status: "problem", found: `Overseer's hooks have gone from ${ours.path}.`, ...add };
  }
  if (environment && isWatching) return { status: "ok", found: "It reports from the editor's new terminals." };
  if (environment) {
    const fix = "Watch them again: overseer config watchTerminals on";
    return { status: "warning", found: "New terminals are not watched.", fix, action: { type: "watch-terminals" } };
  }
  const unless = launch ? ", unless New Agent Terminal starts it" : "";
  return { status: "warning", found: `Its state is only guessed from its screen${unless}.`, ...add };
}

function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
