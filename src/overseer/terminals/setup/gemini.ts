import { join } from "node:path";
import { HOUR_MS, SECOND_MS } from "../../base/clock";
import { HOOK_MODE_VARIABLE, HOOK_PARENT_VARIABLE } from "../../install/launcher";
import { GEMINI_QUESTION_TOOL } from "../clis/names";
import { type HookSetup, hookCommand, hookGroups, shellOn } from "./hook-setup";

const QUICK = { name: "overseer", timeout: 10 * SECOND_MS };
// It has no background hooks, and shows a dialog only once these have exited.
const DETACHED = { ...QUICK, env: { [HOOK_MODE_VARIABLE]: "detach" } };

const HOOKS = {
  SessionStart: QUICK,
  SessionEnd: QUICK,
  BeforeAgent: QUICK,
  PreCompress: { ...QUICK, matcher: "manual" },
  AfterAgent: { ...QUICK, timeout: HOUR_MS, env: { [HOOK_MODE_VARIABLE]: "wait" } },
  BeforeTool: { ...DETACHED, matcher: GEMINI_QUESTION_TOOL },
  AfterTool: QUICK,
  Notification: DETACHED,
};

/** It takes hooks only from its settings. */
export const geminiSetup: HookSetup = {
  installCommand: "npm install -g @google/gemini-cli",

  optIn({ home, platform, userHome, env }) {
    // It fills in `$NAME` anywhere in its settings, even within quotes.
    const plain = hookCommand(home, "gemini", shellOn(platform), true);
    const command =
      platform === "win32" ? plain : `export ${HOOK_PARENT_VARIABLE}=$PPID; ${plain.replaceAll("$", () => "$''")}`;
    const path = join(env.GEMINI_CLI_HOME || userHome, ".gemini", "settings.json");
    return { path, command, hooks: hookGroups(command, HOOKS) };
  },
};
