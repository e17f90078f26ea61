import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { IS_WINDOWS } from "./commands.mjs";

const GRACE_MS = 5_000;

/**
 * Ends a child that was started with `detached`, and all below it. Signalling its process group is not enough: each
 * terminal has a group of its own. This is apart from the product's own, so that a fault there cannot leak editors.
 */
export async function endTree(pid) {
  if (IS_WINDOWS) return killTree(pid);
  let pids = treeOf([pid]);
  signalAll(pids, "SIGTERM");
  const deadline = performance.now() + GRACE_MS;
  while (pids.length > 0) {
    if (performance.now() > 2 * GRACE_MS + deadline) throw new Error(`Could not end processes ${pids.join(", ")}.`);
    await delay(50);
    pids = treeOf([pid, ...pids]);
    if (performance.now() > deadline) signalAll(pids, "SIGKILL");
  }
}

/** The same at once, for an `exit` handler, which cannot wait. */
export function killTree(pid) {
  if (IS_WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  else signalAll(treeOf([pid]), "SIGKILL");
}

/** The living among `roots` and their descendants. An orphan is still known by its group. */
export function treeOf(roots) {
  const living = listProcesses().filter(({ state }) => !state.startsWith("Z"));
  const tree = new Set(roots);
  for (let size = 0; size !== tree.size; ) {
    size = tree.size;
    for (const { pid, parent, group } of living) if (tree.has(parent) || tree.has(group)) tree.add(pid);
  }
  return living.map(({ pid }) => pid).filter((pid) => tree.has(pid));
}

function listProcesses() {
  // Small Linux images have no `ps`.
  const lines =
    process.platform === "linux"
      ? readdirSync("/proc")
          .filter((name) => /^\d+$/.test(name))
          .flatMap(readStat)
      : execFileSync("ps", ["-A", "-o", "pid=,state=,ppid=,pgid="], { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => {
    const [pid, state, parent, group] = line.trim().split(/\s+/);
    return { pid: Number(pid), state, parent: Number(parent), group: Number(group) };
  });
}

function readStat(pid) {
  try {
    return [readFileSync(`/proc/${pid}/stat`, "utf8").replace(/\(.*\)/s, "")];
  } catch {
    return []; // It ended meanwhile.
  }
}

function signalAll(pids, signal) {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It ended meanwhile.
    }
  }
}
