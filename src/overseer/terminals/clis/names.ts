export const CLI_NAMES = ["claude", "codex", "gemini", "opencode"] as const;
export type CliName = (typeof CLI_NAMES)[number];

export function cliNamed(name: unknown): CliName | undefined {
  return CLI_NAMES.find((each) => each === name);
}
