import * as z from "zod/mini";

/** One process as its system lists it. */
export interface ProcessRow {
  pid: number;
  startedAt: string;
  parentPid: number;
  /** Windows has no groups. There an orphan keeps its dead parent's pid, which serves the same end. */
  groupId: number;
  name: string;
  zombie: boolean;
}

const PROC_TICK_MS = 10;

/** Linux counts from boot, which no change of the clock disturbs. The others give a date. */
export function startStamp(origin: string, sinceOriginMs: number): string {
  return `${origin}:${sinceOriginMs}`;
}

/** How long after one start another came. Negative when it came first, or in another boot. */
export function startGapMs(earlier: string, later: string): number {
  const [earlierOrigin, earlierMs] = earlier.split(":");
  const [laterOrigin, laterMs] = later.split(":");
  const gapMs = Number(laterMs) - Number(earlierMs);
  return earlierOrigin === laterOrigin && Number.isFinite(gapMs) ? gapMs : -1;
}

/** Reads /proc/PID/stat. The name may hold spaces, brackets and line breaks, so it ends at the last bracket. */
export function parseProcStat(text: string, bootId: string): ProcessRow | undefined {
  const [, pid, name = "", rest = ""] = /^(\d+) \((.*)\) (.*)$/s.exec(text) ?? [];
  const fields = rest.split(" ");
  const [state, parentPid, groupId] = fields;
  const startTicks = fields[19];
  if (!startTicks) return undefined;
  return {
    pid: Number(pid),
    startedAt: startStamp(bootId, Number(startTicks) * PROC_TICK_MS),
    parentPid: Number(parentPid),
    groupId: Number(groupId),
    name,
    zombie: state === "Z" || state === "X",
  };
}

export interface Listing {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  parse(text: string): ProcessRow[];
}

const PS_LINE = /^ *(\d+) +(\d+) +(\d+) +(\S+) +\w{3} (\w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/gm;

export const PS_LISTING: Listing = {
  command: "/bin/ps",
  args: ["-A", "-ww", ...["pid", "ppid", "pgid", "state", "lstart", "comm"].flatMap((column) => ["-o", `${column}=`])],
  // A stamp must not change with the person's language or time zone.
  env: { LC_ALL: "C", TZ: "UTC" },
  parse: (text) =>
    Array.from(text.matchAll(PS_LINE), ([, pid, parentPid, groupId, state, date, path = ""]) => ({
      pid: Number(pid),
      startedAt: startStamp("utc", Date.parse(`${date} UTC`)),
      parentPid: Number(parentPid),
      groupId: Number(groupId),
      name: path.slice(path.lastIndexOf("/") + 1).trim(),
      zombie: state?.startsWith("Z") === true,
    })),
};

const cimRows = z.array(z.object({ pid: z.number(), parentPid: z.number(), name: z.string(), startMs: z.number() }));

const CIM_SCRIPT = [
  "[Console]::OutputEncoding = [Text.Encoding]::UTF8;",
  "ConvertTo-Json -Compress -InputObject @(",
  "Get-CimInstance Win32_Process -Property ProcessId,ParentProcessId,Name,CreationDate",
  "| Where-Object CreationDate | ForEach-Object { @{ pid = $_.ProcessId; parentPid = $_.ParentProcessId;",
  "name = $_.Name; startMs = ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() } })",
].join(" ");

/** By its full path, because Windows looks in the current folder first, and that may be a repository. */
export function windowsProgram(pathInSystem32: string): string {
  return `${process.env.SystemRoot ?? "C:\\Windows"}\\System32\\${pathInSystem32}`;
}

export const CIM_LISTING: Listing = {
  command: windowsProgram("WindowsPowerShell\\v1.0\\powershell.exe"),
  args: ["-NoProfile", "-NonInteractive", "-Command", CIM_SCRIPT],
  env: process.env,
  parse: (text) =>
    cimRows.parse(JSON.parse(text.trim())).map(({ startMs, ...row }) => ({
      ...row,
      startedAt: startStamp("utc", startMs),
      groupId: row.parentPid,
      zombie: false,
    })),
};
