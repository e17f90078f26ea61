import { readFile } from "node:fs/promises";
import { MINUTE_MS } from "./clock";
import { type ProcessRow, startGapMs } from "./process-listings";
import { isParentOf, type ProcessId } from "./process-table";

export const MARKER_VARIABLE = "OVERSEER_RUN";

/** Too short a time for the system to run through its pids and hand out the same one again. */
export const PID_REUSE_MS = MINUTE_MS;

export interface TreeEvidence {
  root?: ProcessId | undefined;
  /** The root was seen alive within PID_REUSE_MS. */
  rootSeenLately: boolean;
  /** Processes that carry the marker, or were found in the tree a moment ago. */
  known: ProcessId[];
  /** The caller, which may itself have been started from inside the tree. It and its ancestors are spared. */
  ownPid: number;
}

/** Decides which of the running processes belong to a tree. */
export function membersOf(rows: ProcessRow[], evidence: TreeEvidence): ProcessRow[] {
  const spared = new Set<ProcessRow>();
  for (let row = rows.find(({ pid }) => pid === evidence.ownPid); row && !spared.has(row); ) {
    const child = row;
    spared.add(child);
    row = rows.find((parent) => isParentOf(parent, child));
  }
  const candidates = rows.filter((row) => !spared.has(row));
  const heads = [...evidence.known, ...(evidence.root ? [evidence.root] : [])];
  const members = new Set(candidates.filter((row) => heads.some((head) => isSame(head, row))));
  for (const row of orphanedGroup(rows, evidence)) if (!spared.has(row)) members.add(row);
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const row of candidates) if (isParentOf(member, row) || isInGroupOf(member, row)) members.add(row);
  }
  return [...members];
}

/**
 * What is left of the root's group once the root is dead. The group may have emptied since, and its number gone to a
 * stranger who also died and left a group behind, as every daemon does. So something must tie it to the root.
 */
function orphanedGroup(rows: ProcessRow[], { root, rootSeenLately, known }: TreeEvidence): ProcessRow[] {
  if (!root || rows.some((row) => row.pid === root.pid)) return [];
  const group = rows.filter((row) => isInGroupOf(root, row));
  const isTied = (row: ProcessRow) =>
    startGapMs(root.startedAt, row.startedAt) < PID_REUSE_MS || known.some((id) => isSame(id, row));
  return rootSeenLately || group.some(isTied) ? group : [];
}

function isInGroupOf(leader: ProcessId, row: ProcessRow): boolean {
  return row.groupId === leader.pid && startGapMs(leader.startedAt, row.startedAt) >= 0;
}

function isSame(one: ProcessId, other: ProcessId): boolean {
  return one.pid === other.pid && one.startedAt === other.startedAt;
}

/** Finds those that left both the family and the group. Only Linux shows another process's environment. */
export async function carryingMarker(rows: ProcessRow[], marker: string): Promise<ProcessRow[]> {
  if (process.platform !== "linux") return [];
  const marked: ProcessRow[] = [];
  for (const row of rows) {
    const environment = await readFile(`/proc/${row.pid}/environ`, "utf8").catch(() => "");
    if (environment.split("\0").includes(`${MARKER_VARIABLE}=${marker}`)) marked.push(row);
  }
  return marked;
}
