import type { CliName } from "../overseer/terminals/clis/names";
import type { TerminalCli } from "../overseer/terminals/clis/terminal-cli";

/** A hook serves one CLI, and need not build the schemas of the others. */
export const LOAD_CLI: Record<CliName, () => Promise<TerminalCli>> = {
  claude: async () => (await import("../overseer/terminals/clis/claude")).claude,
  codex: async () => (await import("../overseer/terminals/clis/codex")).codex,
  gemini: async () => (await import("../overseer/terminals/clis/gemini")).gemini,
  opencode: async () => (await import("../overseer/terminals/clis/opencode")).openCode,
};
