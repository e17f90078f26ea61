import { z } from "zod";
import { commandRun } from "../audit/verdict";
import { booleanColumn, jsonColumn } from "../store/columns";
import { plan } from "./plan";

export const crewTables = [
  `CREATE TABLE crews (
    id TEXT PRIMARY KEY, goal TEXT NOT NULL, project TEXT NOT NULL, checkout TEXT NOT NULL, target TEXT NOT NULL,
    branch TEXT NOT NULL, leads INTEGER NOT NULL DEFAULT 1, is_with_person INTEGER NOT NULL DEFAULT 0,
    overseer TEXT, members TEXT NOT NULL DEFAULT '[]', stage TEXT NOT NULL, trouble TEXT,
    proposal TEXT, plan TEXT, integration TEXT, created_at INTEGER NOT NULL, ended_at INTEGER, cleared_at INTEGER)`,
];

/** `stuck` waits for the lead or the person, and `ready` for the person's yes to the merge. */
export const stage = z.enum([
  ...(["starting", "planning", "working", "integrating", "stuck"] as const),
  ...(["ready", "merging", "merged", "cancelled"] as const),
]);

/** The parts together, and what the full suite said of exactly that. */
export const integration = z.object({
  base: z.string(),
  commit: z.string(),
  commands: z.array(commandRun),
  files: z.array(z.object({ path: z.string(), change: z.enum(["added", "modified", "deleted"]) })),
});
export type Integration = z.infer<typeof integration>;

export const crewRow = z.object({
  /** That of its lead. A new lead is a new conversation of the same agent, so memory, workers and spending stay. */
  id: z.string(),
  goal: z.string(),
  project: z.string(),
  /** The person's working tree of it. */
  checkout: z.string(),
  /** The person's branch, which the work is for. */
  target: z.string(),
  /** The integration branch. */
  branch: z.string(),
  /** How many leads it has had. */
  leads: z.int(),
  /** The id of the overseer whose ceiling it shares. */
  overseer: z.string().nullable(),
  /** The ids of other standing agents that may add to its log, tasks and memory. */
  members: jsonColumn(z.array(z.string())),
  stage,
  /** What is in its way. */
  trouble: z.string().nullable(),
  /** The person has had a card about the present stage. */
  isWithPerson: booleanColumn,
  /** The plan that waits for the person, and the card that shows it. */
  proposal: jsonColumn(z.object({ plan, card: z.string() })).nullable(),
  plan: jsonColumn(plan).nullable(),
  integration: jsonColumn(integration).nullable(),
  createdAt: z.number(),
  endedAt: z.number().nullable(),
  /** When its worktrees were removed. */
  clearedAt: z.number().nullable(),
});
export type Crew = z.infer<typeof crewRow>;

export const isOver = ({ stage }: Pick<Crew, "stage">) => stage === "merged" || stage === "cancelled";
