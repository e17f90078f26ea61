import { join } from "node:path";
import { SECOND_MS } from "../../base/clock";
import { GEMINI_QUESTION_TOOL } from "../clis/gemini";
import { type HookSetup, hookCommand, hookGroups, shellOn } from "./hook-setup";

const QUICK = { name: "overseer", timeout: 10 * SECOND_MS };

const HOOKS = {
  SessionStart: QUICK,
  SessionEnd: QUICK,
  BeforeAgent: QUICK,
  AfterAgent: QUICK,
  BeforeTool: { ...QUICK, matcher: GEMINI_QUESTION_TOOL },
  AfterTool: QUICK,
  Notification: QUICK,
};

/** It takes hooks only from its settings. */
export const geminiSetup: HookSetup = {
  installCommand: "npm install -g @google/gemini-cli",

  optIn({ home, platform, userHome, env }) {
    // It fills in `$NAME` anywhere in its settings, even within quotes.
    const plain = hookCommand(home, "gemini", shellOn(platform), true);
    const command = platform === "win32" ? plain : plain.replaceAll("$", () => "$''");
    const path = join(env.GEMINI_CLI_HOME || userHome, ".gemini", "settings.json");
    return { path, command, hooks: hookGroups(command, HOOKS) };
  },
};
