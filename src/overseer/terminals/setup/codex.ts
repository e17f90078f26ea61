import { join } from "node:path";
import { CODEX_QUESTION_TOOL } from "../clis/names";
import { HOOKED_VARIABLE } from "../clis/routes";
import { type HookSetup, hookCommand, hookGroups, shellOn, WEEK_SECONDS } from "./hook-setup";

const QUICK = { timeout: 10 };
const BESIDE = { ...QUICK, async: true };
// It allows these two no longer.
const BRIEF = { timeout: 3 };

const HOOKS = {
  SessionStart: QUICK,
  SessionEnd: BRIEF,
  UserPromptSubmit: QUICK,
  Interrupt: BRIEF,
  PreToolUse: { ...BESIDE, matcher: CODEX_QUESTION_TOOL },
  PostToolUse: BESIDE,
  PermissionRequest: BESIDE,
  Stop: { timeout: WEEK_SECONDS, async: true },
};

export const codexSetup: HookSetup = {
  installCommand: "npm install -g @openai/codex",

  launch({ home, platform }) {
    const groups = Object.entries(hookGroups(hookCommand(home, "codex", shellOn(platform)), HOOKS));
    const overrides = groups.flatMap(([event, group]) => ["-c", `hooks.${event}=${inlineToml([group])}`]);
    // Its shared daemon would not see the overrides.
    return { args: ["--no-daemon", ...overrides], env: { [HOOKED_VARIABLE]: "codex" } };
  },

  optIn({ home, platform, userHome, env }) {
    const command = hookCommand(home, "codex", shellOn(platform), true);
    const path = join(env.CODEX_HOME || join(userHome, ".codex"), "hooks.json");
    return { path, command, hooks: hookGroups(command, HOOKS) };
  },
};

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, each]) => `${key}=${inlineToml(each)}`);
  return `{${pairs.join(",")}}`;
}
