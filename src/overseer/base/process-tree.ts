import { type ChildProcessWithoutNullStreams, execFile } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";
import which from "which";
import { codeOf, OverseerError } from "./errors";
import { type ProcessRow, startStamp, windowsProgram } from "./process-listings";
import { carryingMarker, MARKER_VARIABLE, membersOf, PID_REUSE_MS } from "./process-members";
import { isParentOf, type ProcessId, runningProcesses, startOfChild, stillRunning } from "./process-table";

// These wait on the operating system, so they are real time and not the injected clock's.
const GRACE_MS = 800;
const KILL_LIMIT_MS = 10_000;
const POLL_MS = process.platform === "linux" ? 10 : 50;
const IS_WINDOWS = process.platform === "win32";

export interface TreeCommand {
  command: string;
  args: string[];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  /** Unique to this run. Store it before spawning, so that a crash in between leaves a way to find the tree. */
  marker: string;
}

/** A command line for the system's shell. */
export function throughShell(command: string, env: NodeJS.ProcessEnv) {
  if (!IS_WINDOWS) return { command: "/bin/sh", args: ["-c", command], env };
  // cmd.exe does not read the quoting that arguments get, so the command travels in a variable.
  const args = ["/d", "/c", "%OVERSEER_COMMAND%"];
  return { command: env.ComSpec ?? "cmd.exe", args, env: { ...env, OVERSEER_COMMAND: command } };
}

const rootsSeenLately = new Set<string>();
const keyOf = (id: ProcessId) => `${id.pid} ${id.startedAt}`;

/** Starts a process whose whole tree `endTree` can end, from this host or a later one. */
export async function spawnTree({ command, args, cwd, env, marker }: TreeCommand) {
  // On Windows cross-spawn hands an unknown command to cmd.exe, which starts well and fails later.
  if (IS_WINDOWS) await which(/[\\/]/.test(command) ? resolve(cwd, command) : command, { path: env.PATH ?? env.Path });
  const spawnedAt = Date.now();
  const child = spawn(command, args, {
    cwd,
    env: { ...env, [MARKER_VARIABLE]: marker },
    stdio: "pipe",
    detached: !IS_WINDOWS,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  await once(child, "spawn");
  // Writing to a child that has died must not throw in the host. Its exit tells the caller.
  child.stdin.on("error", () => {});
  try {
    const pid = child.pid as number;
    const id: ProcessId = { pid, startedAt: startOfChild(pid) ?? startStamp("utc", spawnedAt) };
    rootsSeenLately.add(keyOf(id));
    child.once("exit", () => setTimeout(() => rootsSeenLately.delete(keyOf(id)), PID_REUSE_MS).unref());
    return { child, id };
  } catch (error) {
    child.kill("SIGKILL");
    throw error;
  }
}

export interface Tree {
  root?: ProcessId | undefined;
  marker: string;
  /** Members that were seen earlier, and may have lost every other tie to it since. */
  seen?: ProcessId[];
}

export async function listTree({ root, marker, seen = [] }: Tree): Promise<ProcessRow[]> {
  const rows = await runningProcesses();
  const known = [...seen, ...(await carryingMarker(rows, marker))];
  const rootSeenLately = root !== undefined && rootsSeenLately.has(keyOf(root));
  return membersOf(rows, { root, rootSeenLately, known, ownPid: process.pid });
}

/** Asks a tree to end, then kills what is left. Resolves when all of it is gone, but for the spared and their offspring. */
export async function endTree({ root, marker, seen = [] }: Tree, spared: ProcessId[] = []): Promise<void> {
  let members = seen;
  let rootSeenLately = root !== undefined && rootsSeenLately.has(keyOf(root));
  const findMembers = async () => {
    const rows = await runningProcesses();
    const known = [...members, ...(await carryingMarker(rows, marker))];
    const kept = membersOf(rows, { rootSeenLately: false, known: spared, ownPid: process.pid });
    // Ending a sandbox's first process would end all that it has adopted.
    members = membersOf(rows, { root, rootSeenLately, known, ownPid: process.pid }).filter(
      (row) => !kept.some((each) => each === row || isParentOf(row, each)),
    );
    rootSeenLately ||= members.some((member) => member.pid === root?.pid && member.startedAt === root.startedAt);
    return members.length > 0;
  };

  if (!(await findMembers())) return;
  await signal(members, "SIGTERM");
  await untilGone(members, GRACE_MS);
  // Each round looks again, since a process can fork between the look and the signal.
  for (const deadline = performance.now() + KILL_LIMIT_MS; await findMembers(); ) {
    if (performance.now() > deadline) {
      const pids = members.map((member) => member.pid).join(", ");
      throw new OverseerError("refused", `These processes would not end: ${pids}. End them as an administrator.`);
    }
    await signal(members, "SIGKILL");
    await untilGone(members, GRACE_MS);
  }
}

/** Kills one process, even a frozen one. False when it was gone already, is another process now, or will not die. */
export async function endProcess(id: ProcessId): Promise<boolean> {
  return (await signal([id], "SIGKILL")) && untilGone([id], KILL_LIMIT_MS);
}

/** Checks each identity at the last moment, and says whether any was still there. */
async function signal(ids: ProcessId[], name: "SIGTERM" | "SIGKILL"): Promise<boolean> {
  const pids = (await stillRunning(ids)).map((id) => id.pid);
  if (pids.length === 0) return false;
  if (IS_WINDOWS) {
    // Always /F, as a console program has no gentle signal. Never /T, which trusts stale parent pids.
    const args = ["/F", ...pids.flatMap((pid) => ["/PID", String(pid)])];
    await new Promise((done) => execFile(windowsProgram("taskkill.exe"), args, { windowsHide: true }, done));
    return true;
  }
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if (codeOf(error) !== "ESRCH" && codeOf(error) !== "EPERM") throw error;
    }
  }
  return true;
}

async function untilGone(ids: ProcessId[], limitMs: number): Promise<boolean> {
  for (const deadline = performance.now() + limitMs; (await stillRunning(ids)).length > 0; await delay(POLL_MS)) {
    if (performance.now() > deadline) return false;
  }
  return true;
}
