import { join } from "node:path";
import { homePaths } from "../base/home";
import { replaceFile } from "../install/files";
import { shellQuote } from "../install/scripts";

const QUICK = { timeout: 10 };
const WEEK_SECONDS = 7 * 24 * 3600;

const HOOKS = {
  SessionStart: QUICK,
  SessionEnd: QUICK,
  UserPromptSubmit: QUICK,
  StopFailure: QUICK,
  PostToolUse: { ...QUICK, async: true },
  PostToolUseFailure: { ...QUICK, async: true },
  // Claude shows its own dialog while this one waits for the card's answer.
  PermissionRequest: { timeout: WEEK_SECONDS },
  // This one waits in the background. Exiting with 2 wakes the session and leaves the person's draft alone.
  Stop: {
    timeout: WEEK_SECONDS,
    asyncRewake: true,
    rewakeSummary: "Answer through Overseer",
    rewakeMessage: "An answer:",
  },
};

/** Claude Code loads this plugin through a variable, so no file of the person's is edited. */
export function writeClaudePlugin(home: string): void {
  const folder = homePaths(home).claudePlugin;
  const command = `${shellQuote(join(home, "bin", "overseer"))} hook claude`;
  const hooks = Object.entries(HOOKS).map(([event, how]) => [
    event,
    [{ hooks: [{ type: "command", command, ...how }] }],
  ]);
  const write = (path: string, content: object) =>
    replaceFile(join(folder, path), `${JSON.stringify(content, null, 2)}\n`, 0o600);
  write(".claude-plugin/plugin.json", { name: "overseer", description: "Tells Overseer what this session is doing." });
  write("hooks/hooks.json", { hooks: Object.fromEntries(hooks) });
}
