import { join } from "node:path";
import type { Machine } from "../../install/machine";
import { shellQuote } from "../../install/scripts";
import type { CliName } from "../clis/names";

export type Target = { home: string } & Pick<Machine, "platform" | "userHome" | "env">;

/** How one agent CLI comes to run our hooks. */
export interface HookSetup {
  installCommand: string;
  /** Writes what the CLI loads from our home. */
  writePlugin?(home: string): void;
  /** Variables that add the hooks in any terminal, merged with those that the person has. */
  environment?(home: string, env: NodeJS.ProcessEnv): Record<string, string>;
  /** What adds the hooks to one start of the CLI. */
  launch?(target: Target): { args: string[]; env: Record<string, string> };
  /** The opt-in: hooks for a settings file of the person's, or a file of our own among theirs. */
  optIn(target: Target): { path: string } & ({ command: string; hooks: HookGroups } | { content: string });
}

/** Each event's group of hooks, in the form that Claude Code, Codex and Gemini share. */
export type HookGroups = Record<string, { matcher?: string; hooks: object[] }>;

export const WEEK_SECONDS = 7 * 24 * 3600;

export function hookGroups(
  command: string,
  events: Record<string, { matcher?: string; [how: string]: unknown }>,
): HookGroups {
  return Object.fromEntries(
    Object.entries(events).map(([event, { matcher, ...how }]) => [
      event,
      { ...(matcher && { matcher }), hooks: [{ type: "command", command, ...how }] },
    ]),
  );
}

export function hookArguments(cli: CliName, isOptIn: boolean): string {
  return `hook ${cli}${isOptIn ? " --opted-in" : ""}`;
}

/** An opted-in hook may outlive our home, and must then stay silent. */
export function hookCommand(home: string, cli: CliName, shell: "posix" | "powershell", isOptIn = false): string {
  const args = hookArguments(cli, isOptIn);
  if (shell === "powershell") {
    const launcher = `'${join(home, "bin", "overseer.cmd").replace(/['\u2018-\u201b]/g, "$&$&")}'`;
    return `if (Test-Path -LiteralPath ${launcher}) { & ${launcher} ${args} }`;
  }
  const launcher = shellQuote(join(home, "bin", "overseer"));
  return `${isOptIn ? `test ! -x ${launcher} || ` : ""}${launcher} ${args}`;
}

export function shellOn(platform: NodeJS.Platform): "posix" | "powershell" {
  return platform === "win32" ? "powershell" : "posix";
}
