import { z } from "zod";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { newId } from "../base/ids";
import type { DueAt } from "../base/reconcile";
import { fenced, oneLine } from "../base/text";
import type { Ledger } from "../ledger/ledger";
import { jsonColumn } from "../store/columns";
import { insertRow, updateRow } from "../store/rows";
import type { SqlParams, Store } from "../store/store";
import type { Crews } from "./crews";

export const crewTaskTables = [
  `CREATE TABLE crew_tasks (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, crew_id TEXT NOT NULL, kind TEXT NOT NULL,
    title TEXT NOT NULL, detail TEXT, owner TEXT NOT NULL, due_at INTEGER, depends_on TEXT NOT NULL, status TEXT NOT NULL,
    proof TEXT, reason TEXT, flagged_at INTEGER, created_at INTEGER NOT NULL, closed_at INTEGER)`,
  "CREATE INDEX crew_tasks_by_crew ON crew_tasks (crew_id, status)",
];

export const MOST_OPEN = 100;

export const crewTask = z.object({
  id: z.string(),
  crewId: z.string(),
  /** A `domain` is opened and closed by Overseer alone. A `finding` comes from a review round. */
  kind: z.enum(["task", "domain", "finding"]),
  title: z.string(),
  detail: z.string().nullable(),
  /** The id of an agent or a worker. */
  owner: z.string(),
  dueAt: z.number().nullable(),
  dependsOn: z.array(z.string()),
  status: z.enum(["open", "done", "dropped"]),
  proof: z.string().nullable(),
  /** Why it was dropped. */
  reason: z.string().nullable(),
  createdAt: z.number(),
  closedAt: z.number().nullable(),
});
export type CrewTask = z.infer<typeof crewTask>;
const taskRow = crewTask.extend({ dependsOn: jsonColumn(crewTask.shape.dependsOn) });

type Change = { [Key in Exclude<keyof CrewTask, "id" | "crewId" | "createdAt" | "closedAt">]?: CrewTask[Key] };

/** What a crew has to do. Who may change a task is the caller's to check. */
export class CrewTasks {
  constructor(private readonly needs: { store: Store; clock: Clock; ledger: Ledger; crews: Crews }) {}

  where(condition: string, params: SqlParams = []): CrewTask[] {
    return this.needs.store.all(taskRow, `SELECT * FROM crew_tasks WHERE ${condition}`, params);
  }

  of(crewId: string): CrewTask[] {
    return this.where("crew_id = ? ORDER BY seq", [crewId]);
  }

  get(crewId: string, id: string, field = "id"): CrewTask {
    const [found] = this.where("crew_id = ? AND id = ?", [crewId, id]);
    if (found) return found;
    throw new OverseerError("not-found", `${field}: this crew has no task "${oneLine(id, 80)}".`);
  }

  /** The ids of the open tasks that it depends on. */
  waitsFor({ crewId, dependsOn }: CrewTask): string[] {
    return dependsOn.filter((id) => this.get(crewId, id).status === "open");
  }

  /** By default the lead owns it. */
  add(crewId: string, draft: Change & { title: string }, actor: string): CrewTask {
    const { store, clock } = this.needs;
    if (draft.kind !== "domain" && this.where("crew_id = ? AND status = 'open'", [crewId]).length >= MOST_OPEN)
      throw new OverseerError("refused", `This crew has ${MOST_OPEN} open tasks. Finish or drop some first.`);
    const blank = { kind: "task", title: draft.title, owner: crewId, dependsOn: "[]", status: "open" };
    const id = newId("task");
    return store.transaction(() => {
      insertRow(store, "crew_tasks", { ...blank, id, crewId, createdAt: clock.now() });
      return this.change(this.get(crewId, id), draft, actor, "added");
    });
  }

  change(task: CrewTask, change: Change, actor: string, deed: string = change.status ?? "changed"): CrewTask {
    const { store, clock, ledger } = this.needs;
    const { status, dependsOn, dueAt } = change;
    if (dependsOn) this.requireNoCircle(task, dependsOn);
    return store.transaction(() => {
      const isNew = updateRow(store, "crew_tasks", task.id, {
        ...(status === "open" && { proof: null, reason: null }),
        ...change,
        dependsOn: dependsOn && JSON.stringify([...new Set(dependsOn)]),
        closedAt: status && status !== task.status ? (status === "open" ? null : clock.now()) : undefined,
        flaggedAt: dueAt === undefined || dueAt === task.dueAt ? undefined : null,
      });
      const changed = this.get(task.crewId, task.id);
      const { title: summary, proof: detail, reason } = changed;
      if (isNew || deed === "added") ledger.record({ actor, action: `crew-task.${deed}`, summary, detail, reason });
      return changed;
    });
  }

  /** Tells the lead and the owner of an overdue task, once. */
  reconcile(): DueAt {
    const { store, clock, crews } = this.needs;
    const isLive = "crew_id NOT IN (SELECT id FROM crews WHERE ended_at IS NOT NULL)";
    for (const task of this.where(`status = 'open' AND due_at AND flagged_at IS NULL AND ${isLive} ORDER BY due_at`)) {
      if ((task.dueAt ?? 0) > clock.now()) return task.dueAt ?? undefined;
      store.transaction(() => {
        updateRow(store, "crew_tasks", task.id, { flaggedAt: clock.now() });
        for (const agentId of new Set([task.crewId, task.owner]))
          crews.tell(agentId, `The crew task ${task.id} is overdue. Finish, move or drop it.\n${fenced(task.title)}`);
      });
    }
    return undefined;
  }

  private requireNoCircle({ id, crewId }: CrewTask, dependsOn: string[]): void {
    const reached = new Set(dependsOn);
    for (const each of reached) for (const next of this.get(crewId, each, "dependsOn").dependsOn) reached.add(next);
    if (reached.has(id)) throw new OverseerError("invalid", `dependsOn: ${id} would then wait for itself.`);
  }
}
