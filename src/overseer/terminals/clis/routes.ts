import { delimiter } from "node:path";
import { homePaths } from "../../base/home";
import type { CliName } from "./names";

/** Names the CLI that was given our hooks on its command line. */
export const HOOKED_VARIABLE = "OVERSEER_HOOKED";

/** Whether the CLI has our hooks without the opt-in, whose own must then keep quiet. */
export function isHookedAnyway(cli: CliName, home: string, env: NodeJS.ProcessEnv): boolean {
  if (cli !== "claude") return env[HOOKED_VARIABLE] === cli;
  return (env.CLAUDE_CODE_PLUGIN_DIRS ?? "").split(delimiter).includes(homePaths(home).claudePlugin);
}
