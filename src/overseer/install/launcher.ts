import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { OverseerError } from "../base/errors";
import { homePaths } from "../base/home";
import { replaceFile } from "./files";
import { batchScript, shellQuote, shellScript } from "./scripts";

export interface LauncherOptions {
  home: string;
  /** Node, or the editor's own executable, which ELECTRON_RUN_AS_NODE turns into Node. */
  runtime: string;
  cliPath: string;
  platform?: NodeJS.Platform;
}

/** `detach` for a hook that has to return at once, and `wait` for one that may stay for an answer. */
export const HOOK_MODE_VARIABLE = "OVERSEER_HOOK_MODE";
/** The agent's pid, since a detached hook has no ancestors to find it by. */
export const HOOK_PARENT_VARIABLE = "OVERSEER_HOOK_PARENT";
export const HOOK_TICKET_VARIABLE = "OVERSEER_HOOK_TICKET";

const NO_CLI = "Overseer was uninstalled or updated. Open an editor that has the extension, then try again.";
const NO_RUNTIME = "Overseer's editor has moved and there is no node on PATH. Open the editor, then try again.";

/** The one path to the command that outlasts updates of the editor and the extension. */
export function launcherPath(home: string, platform: NodeJS.Platform = process.platform): string {
  return resolve(home, "bin", commandFileName(platform));
}

export function commandFileName(platform: NodeJS.Platform): string {
  return platform === "win32" ? "overseer.cmd" : "overseer";
}

/** The launcher's path, for something that is about to depend on it. */
export function existingLauncher(home: string, platform: NodeJS.Platform): string {
  const path = launcherPath(home, platform);
  if (existsSync(path)) return path;
  throw new OverseerError("refused", `${path} is missing. Open the editor once with Overseer enabled, then try again.`);
}

export function writeLauncher({ platform = process.platform, ...given }: LauncherOptions): void {
  const paths = { home: resolve(given.home), runtime: given.runtime, cliPath: given.cliPath };
  // Windows gets the shell script too: agent CLIs run their hooks in Git Bash there.
  replaceFile(join(paths.home, "bin", "overseer"), shellLauncher(paths), 0o755);
  if (platform === "win32") replaceFile(launcherPath(paths.home, platform), batchLauncher(paths), 0o755);
}

function shellLauncher({ home, runtime, cliPath }: LauncherOptions): string {
  const cli = shellQuote(cliPath);
  return shellScript([
    // A hook that fails or prints would disturb the agent that ran it.
    'give_up() { [ "$2" = hook ] && exit 0; echo "$1" >&2; exit 2; }',
    `export ELECTRON_RUN_AS_NODE=1 OVERSEER_HOME=${shellQuote(home)}`,
    `[ -f ${cli} ] || give_up ${shellQuote(NO_CLI)} "$1"`,
    ...detachingLines(homePaths(home).hookTickets),
    `[ -x ${shellQuote(runtime)} ] && exec ${shellQuote(runtime)} ${cli} "$@"`,
    `command -v node >/dev/null && exec node ${cli} "$@"`,
    `give_up ${shellQuote(NO_RUNTIME)} "$1"`,
  ]);
}

/** The shell does this, because starting Node is the delay. cli/hook-order.ts reads the tickets. */
function detachingLines(tickets: string): string[] {
  const [mode, parent, ticket] = [HOOK_MODE_VARIABLE, HOOK_PARENT_VARIABLE, HOOK_TICKET_VARIABLE];
  return [
    `if [ "$1 $${mode}" = "hook detach" ] && [ -n "$${parent}" ]; then`,
    "  exec >/dev/null 2>&1",
    `  export ${mode}= ${ticket}="$${parent}-$$"`,
    `  tickets=${shellQuote(tickets)} payload=$(cat)`,
    '  [ -d "$tickets" ] || mkdir -m 700 "$tickets"',
    `  true >"$tickets/$${ticket}"`,
    '  printf %s "$payload" | "$0" "$@" &',
    "  exit 0",
    "fi",
  ];
}

function batchLauncher({ home, runtime, cliPath }: LauncherOptions): string {
  const giveUp = (message: string) => ['if "%~1"=="hook" exit /b 0', `>&2 echo ${message}`, "exit /b 2"];
  const variables = {
    ELECTRON_RUN_AS_NODE: "1",
    OVERSEER_HOME: home,
    OVERSEER_RUNTIME: runtime,
    OVERSEER_CLI: cliPath,
  };
  return batchScript(variables, [
    'if not exist "%OVERSEER_CLI%" goto no_cli',
    'if not exist "%OVERSEER_RUNTIME%" for %%n in (node.exe) do set "OVERSEER_RUNTIME=%%~$PATH:n"',
    "if not defined OVERSEER_RUNTIME goto no_runtime",
    '"%OVERSEER_RUNTIME%" "%OVERSEER_CLI%" %*',
    "exit /b %ERRORLEVEL%",
    ":no_cli",
    ...giveUp(NO_CLI),
    ":no_runtime",
    ...giveUp(NO_RUNTIME),
  ]);
}
