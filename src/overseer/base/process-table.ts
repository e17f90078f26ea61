import { execFile, execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { codeOf } from "./errors";
import { CIM_LISTING, type ProcessRow, PS_LISTING, parseProcStat, startGapMs } from "./process-listings";

/** Pids are reused, so a process is known by its pid and an opaque stamp of its start, which differs across boots. */
export interface ProcessId {
  pid: number;
  startedAt: string;
}

export interface ProcessInfo extends ProcessId {
  parentPid: number;
  name: string;
}

const HAS_PROC = process.platform === "linux";
const LISTING = process.platform === "win32" ? CIM_LISTING : PS_LISTING;
const LISTING_OPTIONS = {
  env: LISTING.env,
  encoding: "utf8",
  maxBuffer: 64 * 1024 * 1024,
  timeout: 20_000,
  windowsHide: true,
} as const;

/** The process itself, then its ancestors. Empty when it is gone. */
export async function lineageOf(pid: number): Promise<ProcessInfo[]> {
  const find = await processFinder();
  const lineage: ProcessInfo[] = [];
  for (let row = find(pid); row; ) {
    lineage.push({ pid: row.pid, startedAt: row.startedAt, parentPid: row.parentPid, name: row.name });
    const parent = find(row.parentPid);
    row = parent && isParentOf(parent, row) && !lineage.some((seen) => seen.pid === parent.pid) ? parent : undefined;
  }
  return lineage;
}

/** Those of `ids` that are still the same process. A zombie counts as gone. */
export async function stillRunning<Id extends ProcessId>(ids: Id[]): Promise<Id[]> {
  if (ids.length === 0) return [];
  const find = await processFinder();
  return ids.filter((id) => find(id.pid)?.startedAt === id.startedAt);
}

/** On Windows an orphan still names its dead parent, whose pid a younger process may have taken. */
export function isParentOf(parent: ProcessId, child: ProcessInfo): boolean {
  return child.parentPid === parent.pid && startGapMs(parent.startedAt, child.startedAt) >= 0;
}

export async function runningProcesses(): Promise<ProcessRow[]> {
  const rows = HAS_PROC
    ? readdirSync("/proc").flatMap((entry) => (/^\d+$/.test(entry) && readProcRow(Number(entry))) || [])
    : LISTING.parse((await promisify(execFile)(LISTING.command, LISTING.args, LISTING_OPTIONS)).stdout);
  return rows.filter((row) => !row.zombie);
}

/** Blocks, so that a child that was just spawned cannot be reaped, or emit events, before it is known. */
export function startOfChild(pid: number): string | undefined {
  if (HAS_PROC) return readProcRow(pid)?.startedAt;
  const rows = LISTING.parse(execFileSync(LISTING.command, LISTING.args, LISTING_OPTIONS));
  return rows.find((row) => row.pid === pid)?.startedAt;
}

async function processFinder(): Promise<(pid: number) => ProcessRow | undefined> {
  if (HAS_PROC) {
    return (pid) => {
      const row = readProcRow(pid);
      return row?.zombie ? undefined : row;
    };
  }
  const rows = new Map((await runningProcesses()).map((row) => [row.pid, row]));
  return (pid) => rows.get(pid);
}

let bootId: string | undefined;

function readProcRow(pid: number): ProcessRow | undefined {
  bootId ??= readFromProc("sys/kernel/random/boot_id").trim();
  return parseProcStat(readFromProc(`${pid}/stat`), bootId);
}

function readFromProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch (error) {
    // Any other failure, such as having no descriptor left, must not pass for a death.
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(codeOf(error) ?? "")) return "";
    throw error;
  }
}
