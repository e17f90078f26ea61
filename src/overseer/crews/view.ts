import { z } from "zod";
import { usageTotal } from "../spend/usage";
import { check, checksOf } from "./checks";
import { type Crew, crewRow, integration, isOver } from "./crew";
import { domainState, evidence } from "./domains";
import { whyOverBudget } from "./missions/budget";
import { openCardsOf } from "./missions/cards";
import type { MissionNeeds } from "./missions/needs";
import { domainPlan } from "./plan";
import { taskView, viewTask } from "./task-operations";

const amounts = z.object({ dollars: z.number(), tokens: z.number() });

export const crewSummary = crewRow
  .pick({ id: true, goal: true, project: true, target: true, stage: true, createdAt: true })
  .extend({ name: z.string() });

export const crewView = crewSummary.extend({
  branch: z.string(),
  trouble: z.string().nullable(),
  /** Why nothing moves for now. */
  waits: z.string().nullable(),
  overseer: z.string().nullable(),
  members: z.array(z.string()),
  /** What waits for the person. */
  cards: z.array(z.object({ id: z.string(), title: z.string() })),
  domains: z.array(
    domainPlan.extend({
      state: domainState,
      /** Its worker's session. */
      sessionId: z.string().nullable(),
      worker: z.string().nullable(),
      status: z.string().nullable(),
      rounds: z.int(),
      patches: z.int(),
      evidence: evidence.nullable(),
      /** Each audit round and review, oldest first. */
      checks: z.array(check),
      spent: amounts,
    }),
  ),
  /** The titles of the parts that the person left out. */
  leftOut: z.array(z.string()),
  /** Null unless it is of the parts as they are now. */
  integration: integration.nullable(),
  tasks: z.array(taskView),
  budget: amounts.nullable(),
  spent: amounts.extend(usageTotal.pick({ unpricedTurns: true }).shape),
});
export type CrewView = z.infer<typeof crewView>;

export const LEFT_OUT = "The person left it out.";
const SHOWN_CLOSED_TASKS = 30;

export function whyMissionWaits({ settings, agents, projectAudits }: MissionNeeds, crew: Crew): string | undefined {
  if (settings.read().paused) return "Everything is paused.";
  if (!projectAudits.isTrusted(crew.checkout)) return "Its workspace is not trusted.";
  return crew.stage === "starting" || agents.find(crew.id)?.switchedOn ? undefined : "Its lead is switched off.";
}

export function viewCrew(needs: MissionNeeds, crew: Crew): CrewView {
  const { usage, agents, sessions, worktrees, crews, crewTasks, domains } = needs;
  const tasks = crewTasks.of(crew.id);
  const shownClosed = tasks.filter(({ status }) => status !== "open").slice(-SHOWN_CLOSED_TASKS);
  return {
    ...crew,
    name: crews.nameOf(crew),
    waits: isOver(crew) ? null : (whyMissionWaits(needs, crew) ?? whyOverBudget(usage, crew) ?? null),
    overseer: agents.find(crew.overseer ?? "")?.name ?? null,
    members: crew.members.flatMap((id) => agents.find(id)?.name ?? []),
    cards: openCardsOf(needs, crew),
    domains: domains.of(crew).map((domain) => {
      const [worker, state] = [domains.workerOf(domain), domains.stateOf(domain)];
      const session = sessions.find(worker?.sessionId);
      const doing = state === "building" ? (session?.detail ?? session?.status) : undefined;
      return {
        ...{ ...domain.plan, state, sessionId: session?.id ?? null, patches: domain.patches },
        worker: session?.name ?? domain.evidence?.worker ?? null,
        status: domain.trouble ?? domain.waits ?? doing ?? null,
        rounds: worktrees.find(worker?.id ?? "")?.rounds ?? domain.evidence?.rounds ?? 0,
        evidence: state === "verified" ? domain.evidence : null,
        checks: checksOf(needs, domain),
        spent: usage.amountsOf(domain.sessions),
      };
    }),
    leftOut: tasks.filter(({ kind, reason }) => kind === "domain" && reason === LEFT_OUT).map(({ title }) => title),
    integration: ["ready", "merging", "merged"].includes(crew.stage) ? crew.integration : null,
    tasks: tasks
      .filter((task) => task.status === "open" || shownClosed.includes(task))
      .map((task) => viewTask(needs, task)),
    budget: crew.plan && { dollars: crew.plan.budget, tokens: crew.plan.tokens },
    spent: usage.amountsEver(crew.id),
  };
}
