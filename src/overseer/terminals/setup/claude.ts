import { delimiter, join } from "node:path";
import { homePaths } from "../../base/home";
import { replaceFile } from "../../install/files";
import { type HookSetup, hookCommand, hookGroups, WEEK_SECONDS } from "./hook-setup";

const QUICK = { timeout: 10 };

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

// It runs hooks in Git Bash on Windows.
export const claudeSetup: HookSetup = {
  installCommand: "npm install -g @anthropic-ai/claude-code",

  writePlugin(home) {
    const groups = Object.entries(hookGroups(hookCommand(home, "claude", "posix"), HOOKS));
    const write = (path: string, content: object) =>
      replaceFile(join(homePaths(home).claudePlugin, path), `${JSON.stringify(content, null, 2)}\n`, 0o600);
    write(".claude-plugin/plugin.json", {
      name: "overseer",
      description: "Tells Overseer what this session is doing.",
    });
    write("hooks/hooks.json", { hooks: Object.fromEntries(groups.map(([event, group]) => [event, [group]])) });
  },

  environment(home, env) {
    const plugin = homePaths(home).claudePlugin;
    // An editor that was started from one of our terminals has inherited a plugin of ours.
    const theirs = (env.CLAUDE_CODE_PLUGIN_DIRS ?? "").split(delimiter).filter((each) => each && each !== plugin);
    return { CLAUDE_CODE_PLUGIN_DIRS: [...theirs, plugin].join(delimiter) };
  },

  optIn({ home, userHome, env }) {
    const command = hookCommand(home, "claude", "posix", true);
    const path = join(env.CLAUDE_CONFIG_DIR || join(userHome, ".claude"), "settings.json");
    return { path, command, hooks: hookGroups(command, HOOKS) };
  },
};
