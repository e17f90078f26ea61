import { claude } from "./claude";
import { codex } from "./codex";
import { gemini } from "./gemini";
import { type CliName, cliNamed } from "./names";
import { openCode } from "./opencode";
import type { TerminalCli } from "./terminal-cli";

export const TERMINAL_CLIS: Record<CliName, TerminalCli> = { claude, codex, gemini, opencode: openCode };

export function cliOf(session: { cli: string | null }): TerminalCli | undefined {
  const name = cliNamed(session.cli);
  return name && TERMINAL_CLIS[name];
}
