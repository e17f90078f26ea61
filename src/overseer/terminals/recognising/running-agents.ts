import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { uptime } from "node:os";
import { promisify } from "node:util";
import { SECOND_MS } from "../../base/clock";
import { windowsProgram } from "../../base/process-listings";
import { isParentOf, type ProcessId, runningProcesses } from "../../base/process-table";
import { commandsIn } from "./command-words";
import { agentRunBy } from "./recognise";

const MOST_IN_A_TERMINAL = 50;
const CIM_COMMAND_LINES = `Get-CimInstance Win32_Process | ForEach-Object { "$($_.ProcessId) $($_.CommandLine)" }`;

export interface RunningAgent extends ProcessId {
  terminal: number;
  agent: string;
}

export interface Descendant extends ProcessId {
  words: string[];
}

/** For each root, its own process and those under it, the nearest first. */
export async function processesUnder(roots: number[]): Promise<Descendant[][]> {
  if (roots.length === 0) return [];
  const [rows, wordsOf] = await Promise.all([runningProcesses(), commandLines()]);
  return Promise.all(
    roots.map((root) => {
      const tree = rows.filter(({ pid }) => pid === root);
      for (const parent of tree)
        if (tree.length < MOST_IN_A_TERMINAL) tree.push(...rows.filter((row) => isParentOf(parent, row)));
      return Promise.all(tree.map(async ({ pid, startedAt }) => ({ pid, startedAt, words: await wordsOf(pid) })));
    }),
  );
}

/** The agents that run in these terminals, the nearest to its shell first. */
export async function agentsIn(terminals: number[], patterns: string[]): Promise<RunningAgent[]> {
  const trees = await processesUnder(terminals);
  return terminals.flatMap((terminal, index) =>
    (trees[index] ?? []).flatMap(({ words, ...process }) => {
      const agent = agentRunBy(words, patterns);
      return agent ? { ...process, terminal, agent } : [];
    }),
  );
}

async function commandLines(): Promise<(pid: number) => Promise<string[]>> {
  if (process.platform === "linux") {
    return async (pid) => {
      const words = (await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "")).split("\0").filter(Boolean);
      // A program that sets its own title, as npm does, leaves one string.
      return words.length === 1 && !words[0]?.startsWith("/") ? (words[0]?.split(" ") ?? []) : words;
    };
  }
  const [command, ...args] =
    process.platform === "win32"
      ? [windowsProgram("WindowsPowerShell\\v1.0\\powershell.exe"), "-NoProfile", "-Command", CIM_COMMAND_LINES]
      : ["/bin/ps", "-A", "-ww", "-o", "pid=", "-o", "args="];
  const options = { maxBuffer: 64 * 1024 * 1024, timeout: 20_000, windowsHide: true };
  const { stdout } = await promisify(execFile)(command, args, options);
  const lines = new Map(Array.from(stdout.matchAll(/^ *(\d+) (.*)$/gm), ([, pid, line]) => [Number(pid), line]));
  return async (pid) => commandsIn(lines.get(pid) ?? "")[0] ?? [];
}

/** How long a process has been running. */
export function ageOf({ startedAt }: ProcessId): number {
  const now = process.platform === "linux" ? uptime() * SECOND_MS : Date.now();
  return now - Number(startedAt.split(":")[1]);
}
