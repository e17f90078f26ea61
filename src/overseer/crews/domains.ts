import { z } from "zod";
import { commandRun } from "../audit/verdict";
import { jsonColumn } from "../store/columns";
import { insertRow, updateRow, withJson } from "../store/rows";
import type { SqlParams, Store } from "../store/store";
import type { Worker } from "../workers/worker";
import type { Workers } from "../workers/workers";
import { type DomainPlan, domainPlan } from "./plan";

export const domainTables = [
  `CREATE TABLE crew_domains (
    id TEXT PRIMARY KEY, crew_id TEXT NOT NULL, plan TEXT NOT NULL, worker_id TEXT, review TEXT, evidence TEXT,
    advice TEXT, waits TEXT, trouble TEXT, escalation TEXT, patches INTEGER NOT NULL DEFAULT 0,
    returns INTEGER NOT NULL DEFAULT 0, sessions TEXT NOT NULL DEFAULT '[]')`,
];

/** What passed both the audit and the review. It outlasts the worker's own record. */
export const evidence = z.object({
  base: z.string(),
  commit: z.string(),
  worker: z.string(),
  files: z.array(z.string()),
  fileCount: z.int(),
  rounds: z.int(),
  commands: z.array(commandRun),
  review: z.string(),
});

const domainRow = z.object({
  /** That of its crew task. */
  id: z.string(),
  crewId: z.string(),
  plan: jsonColumn(domainPlan),
  workerId: z.string().nullable(),
  /** The latest reviewer, the commit that it was given, and how many have been given that commit. */
  review: jsonColumn(z.object({ reviewer: z.string(), commit: z.string(), tries: z.int() })).nullable(),
  evidence: jsonColumn(evidence).nullable(),
  /** For its next worker. */
  advice: z.string().nullable(),
  /** Why its worker or reviewer cannot start yet. */
  waits: z.string().nullable(),
  /** Why it is stuck. Its lead has been told. */
  trouble: z.string().nullable(),
  /** The card that took its trouble to the person. */
  escalation: z.string().nullable(),
  patches: z.int(),
  /** How often the integration sent it back. */
  returns: z.int(),
  /** Of all its workers and reviewers, for its cost. */
  sessions: jsonColumn(z.array(z.string())),
});
export type Domain = z.infer<typeof domainRow>;

export const domainState = z.enum(["waiting", "building", "auditing", "reviewing", "stuck", "verified"]);

/** The parts of each approved plan. A part's state is read from its worker, so whoever sets that going again unverifies it. */
export class Domains {
  constructor(private readonly needs: { store: Store; workers: Workers }) {}

  where(condition: string, params: SqlParams = []): Domain[] {
    return this.needs.store.all(domainRow, `SELECT * FROM crew_domains WHERE ${condition} ORDER BY rowid`, params);
  }

  of({ id }: { id: string }): Domain[] {
    return this.where("crew_id = ?", [id]);
  }

  workerOf({ workerId }: Domain): Worker | undefined {
    return workerId === null ? undefined : this.needs.workers.find(workerId);
  }

  stateOf(domain: Domain): z.infer<typeof domainState> {
    const state = this.workerOf(domain)?.state;
    if (domain.workerId === null) return "waiting";
    if (state === "preparing" || state === "running") return "building";
    if (state === "auditing") return state;
    if (state === "held") return "reviewing";
    return domain.evidence && (state === "done" || state === undefined) ? "verified" : "stuck";
  }

  add(id: string, crewId: string, plan: DomainPlan): void {
    insertRow(this.needs.store, "crew_domains", withJson({ id, crewId, plan }));
  }

  update({ id }: Domain, change: Partial<Domain>): void {
    updateRow(this.needs.store, "crew_domains", id, withJson(change));
  }

  /** Ends its worker and its reviewer. Their branches stay. */
  stop({ workerId, review }: Domain, why: string): void {
    const { workers } = this.needs;
    for (const worker of workers.where("id IN (?, ?)", [workerId, review?.reviewer ?? null]))
      workers.end(worker, { state: "cancelled", result: why });
  }

  remove({ id }: Domain): void {
    this.needs.store.run("DELETE FROM crew_domains WHERE id = ?", [id]);
  }
}
