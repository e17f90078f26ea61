export const CLI_NAMES = ["claude", "codex", "gemini", "opencode"] as const;
export type CliName = (typeof CLI_NAMES)[number];

export const CODEX_QUESTION_TOOL = "request_user_input";
export const GEMINI_QUESTION_TOOL = "ask_user";

export function cliNamed(name: unknown): CliName | undefined {
  return CLI_NAMES.find((each) => each === name);
}
