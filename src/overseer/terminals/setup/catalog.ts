import type { CliName } from "../clis/names";
import { claudeSetup } from "./claude";
import { codexSetup } from "./codex";
import { geminiSetup } from "./gemini";
import type { HookSetup, Target } from "./hook-setup";
import { openCodeSetup } from "./opencode";

export const HOOK_SETUPS: Record<CliName, HookSetup> = {
  claude: claudeSetup,
  codex: codexSetup,
  gemini: geminiSetup,
  opencode: openCodeSetup,
};

export function writePlugins(home: string): void {
  for (const setup of Object.values(HOOK_SETUPS)) setup.writePlugin?.(home);
}

/** The variables that give a terminal's agents our hooks, so that no file of the person's is edited. */
export function hookEnvironment(home: string, env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.assign({}, ...Object.values(HOOK_SETUPS).map((setup) => setup.environment?.(home, env)));
}

/** How to start the CLI with our hooks. Undefined when only the opt-in can add them. */
export function hookedLaunch(
  cli: CliName,
  target: Target,
): { args: string[]; env: Record<string, string> } | undefined {
  const { launch, environment } = HOOK_SETUPS[cli];
  return launch?.(target) ?? (environment && { args: [], env: environment(target.home, target.env) });
}
