import { z } from "zod";
import type { ProcessId } from "../base/process-table";
import { endTree, listTree, spawnTree, type Tree, type TreeCommand } from "../base/process-tree";
import { jsonColumn } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { Store } from "../store/store";

export const runTables = [
  "CREATE TABLE runs (id TEXT PRIMARY KEY, session_id TEXT NOT NULL, pid INTEGER, started_at TEXT)",
];

export const backgroundColumns = ["ALTER TABLE runs ADD COLUMN followed TEXT"];

const processIds = z.array(z.object({ pid: z.int(), startedAt: z.string() }));
const followed = z.object({
  /** The backend's own processes: those that were there before its first prompt. */
  own: processIds,
  seen: processIds,
  /** Its backend has ended, and only what that left is running. */
  isOver: z.boolean(),
});
export type Followed = z.infer<typeof followed>;

const runRow = z.object({
  id: z.string(),
  sessionId: z.string(),
  pid: z.int().nullable(),
  startedAt: z.string().nullable(),
  followed: jsonColumn(followed).nullable(),
});
type RunRow = z.infer<typeof runRow>;

function rootOf({ pid, startedAt }: RunRow): ProcessId | undefined {
  return pid === null || startedAt === null ? undefined : { pid, startedAt };
}

/** The processes of managed sessions. Each is on record before it exists, so that a later host can end it. */
export class RunProcesses {
  // The disk may refuse the pid, and this host must still be able to end the tree.
  private readonly roots = new Map<string, ProcessId>();

  constructor(private readonly store: Store) {}

  async spawn(runId: string, sessionId: string, command: Omit<TreeCommand, "marker">) {
    insertRow(this.store, "runs", { id: runId, sessionId });
    await this.store.durable();
    const { child, id } = await spawnTree({ ...command, marker: runId });
    this.roots.set(runId, id);
    updateRow(this.store, "runs", runId, { pid: id.pid, startedAt: id.startedAt });
    return child;
  }

  list(runId: string, seen: ProcessId[]) {
    return listTree({ root: this.roots.get(runId), marker: runId, seen });
  }

  /** The run stays on record, so that `end` or a later host can end the rest. */
  endAllBut(runId: string, spared: ProcessId[]): Promise<void> {
    return endTree({ root: this.roots.get(runId), marker: runId }, spared);
  }

  async end(runId: string, { root = this.roots.get(runId), seen }: Omit<Tree, "marker"> = {}): Promise<void> {
    await endTree({ root, marker: runId, seen });
    this.roots.delete(runId);
    this.store.run("DELETE FROM runs WHERE id = ?", [runId]);
    await this.store.durable();
  }

  /** What this run leaves running may outlast the host. */
  noteFollowed(runId: string, run: Followed): void {
    updateRow(this.store, "runs", runId, { followed: JSON.stringify(followed.parse(run)) });
  }

  /** Call once, before any run starts. It ends the last host's runs, but for the followed ones, which it hands on. */
  async endLeftovers(adopt?: (runId: string, sessionId: string, run: Followed) => Promise<void>): Promise<void> {
    await Promise.all(
      this.rows().map((row) => {
        const root = rootOf(row);
        if (!adopt || !row.followed) return this.end(row.id, { root });
        if (root) this.roots.set(row.id, root);
        return adopt(row.id, row.sessionId, row.followed);
      }),
    );
  }

  sessionUnder(lineage: ProcessId[]): string | undefined {
    const isAncestor = (row: RunRow) =>
      lineage.some(({ pid, startedAt }) => pid === row.pid && startedAt === row.startedAt);
    return this.rows().find(isAncestor)?.sessionId;
  }

  private rows(): RunRow[] {
    return this.store.all(runRow, "SELECT * FROM runs");
  }
}
