import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";

interface Seat {
  group: string;
  device: string;
  /** The group that the device's keys go to. */
  foregroundGroup: string;
}

/** Where a process sits in a shell's terminal. `elsewhere` is under a program with a terminal of its own, such as an editor. */
export async function placeIn(shellPid: number, pid: number): Promise<"foreground" | "background" | "elsewhere"> {
  // A Windows console has no job control.
  if (process.platform === "win32") return "foreground";
  const [shell, own] = await Promise.all([seatOf(shellPid), seatOf(pid)]);
  if (!shell || !own || shell.device !== own.device) return "elsewhere";
  return own.group === shell.foregroundGroup ? "foreground" : "background";
}

async function seatOf(pid: number): Promise<Seat | undefined> {
  try {
    if (process.platform === "linux") {
      const stat = await readFile(`/proc/${pid}/stat`, "utf8");
      const [, , group = "", , device = "", foregroundGroup = ""] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return { group, device, foregroundGroup };
    }
    const { stdout } = await promisify(execFile)("/bin/ps", ["-o", "pgid=,tty=,tpgid=", "-p", String(pid)]);
    const [group = "", device = "", foregroundGroup = ""] = stdout.trim().split(/\s+/);
    return { group, device, foregroundGroup };
  } catch {
    return undefined;
  }
}
