import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../../install/machine";
import { writeTracedFile } from "../../install/traced-files";
import supervise from "./built-in/supervise.md";

type Target = { home: string } & Pick<Machine, "userHome" | "env">;

const CONFIG_FOLDERS = {
  claude: ({ userHome, env }: Target) => env.CLAUDE_CONFIG_DIR || join(userHome, ".claude"),
  codex: ({ userHome, env }: Target) => env.CODEX_HOME || join(userHome, ".codex"),
  gemini: ({ userHome, env }: Target) => join(env.GEMINI_CLI_HOME || userHome, ".gemini"),
  opencode: ({ userHome, env }: Target) => join(env.XDG_CONFIG_HOME || join(userHome, ".config"), "opencode"),
  copilot: ({ userHome, env }: Target) => env.COPILOT_HOME || join(userHome, ".copilot"),
};
export type SkillTaker = keyof typeof CONFIG_FOLDERS;
export const SKILL_TAKERS = Object.keys(CONFIG_FOLDERS) as SkillTaker[];

export const isInUse = (cli: SkillTaker, target: Target) => existsSync(CONFIG_FOLDERS[cli](target));

/** Gives one of the person's CLIs the supervising skill, and returns its path. Removing Overseer's traces undoes it. */
export function installSupervisingSkill(cli: SkillTaker, target: Target): string {
  const path = join(CONFIG_FOLDERS[cli](target), "skills", "supervise", "SKILL.md");
  writeTracedFile(target.home, path, supervise, 0o644);
  return path;
}
