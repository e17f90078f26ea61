import { z } from "zod";
import type { Agents } from "../agents/agents";
import type { Clock } from "../base/clock";
import { OverseerError } from "../base/errors";
import { id, writtenLine, writtenText } from "../base/fields";
import { LIMITS } from "../base/limits";
import { type Caller, EVERYONE, operation } from "../base/operation";
import { fenced } from "../base/text";
import { readDeadline } from "../base/times";
import type { Deliveries } from "../sessions/deliveries";
import type { Sessions } from "../sessions/sessions";
import type { Crew } from "./crew";
import type { Crews } from "./crews";
import { requireSticking } from "./reviews/sticking";
import { type CrewTask, type CrewTasks, crewTask } from "./tasks";

export interface TaskNeeds {
  clock: Clock;
  agents: Agents;
  sessions: Sessions;
  crews: Crews;
  crewTasks: CrewTasks;
}

export const shortText = z.string().max(4000, "must be at most 4000 characters").pipe(writtenText);

export const taskView = crewTask.extend({
  ownerName: z.string(),
  isOverdue: z.boolean(),
  waitsFor: z.array(z.string()),
});

export function viewTask({ clock, agents, sessions, crewTasks }: TaskNeeds, task: CrewTask): z.infer<typeof taskView> {
  const { owner, status, dueAt } = task;
  return {
    ...task,
    ownerName: (agents.find(owner) ?? sessions.findByKey("managed", owner))?.name ?? owner,
    isOverdue: status === "open" && dueAt !== null && dueAt <= clock.now(),
    waitsFor: crewTasks.waitsFor(task),
  };
}

const taskInput = z.strictObject({
  crew: id.optional(),
  id: id.optional().describe("A task to change."),
  title: writtenLine(LIMITS.title).optional(),
  detail: shortText.optional(),
  owner: id.optional().describe("The lead, or a member."),
  due: id.nullish().describe("2h, 17:00 or an ISO time."),
  dependsOn: z.array(id).max(20).optional(),
  status: crewTask.shape.status.optional(),
  proof: shortText.optional().describe("Needed for done: what shows it."),
  reason: shortText.optional().describe("Needed for dropped."),
});

function dueAtOf(typed: string, now: number): number {
  const at = readDeadline(typed, now);
  if (at !== undefined && at > now) return at;
  throw new OverseerError("invalid", "due: give a time to come, such as 2h, 17:00 or 2030-01-31T17:00.");
}

export function crewTaskOperations(needs: TaskNeeds & { deliveries: Deliveries }) {
  const { clock, agents, crews, crewTasks } = needs;

  function ownerIn(crew: Crew, name: string): string {
    const { id } = agents.get(name);
    if (id === crew.id || crew.members.includes(id)) return id;
    throw new OverseerError("invalid", "owner: name the lead or a member of this crew.");
  }

  function changeable(crew: Crew, taskId: string, { role, agent }: Caller): CrewTask {
    const task = crewTasks.get(crew.id, taskId);
    if (role === "person" || agent === crew.id || agent === task.owner) return task;
    throw new OverseerError("forbidden", `id: only the lead or its owner changes ${task.id}.`);
  }

  function requireGrounds(task: CrewTask): void {
    const waitsFor = crewTasks.waitsFor(task);
    if (task.status === "dropped" && !task.reason) throw new OverseerError("invalid", "reason: say why it is dropped.");
    if (task.status !== "done" || task.kind === "domain") return;
    if (!task.proof) throw new OverseerError("invalid", "proof: say what shows that it is done.");
    if (task.kind === "finding") requireSticking(task.proof);
    if (waitsFor.length > 0) throw new OverseerError("refused", `status: it waits for ${waitsFor.join(", ")}.`);
  }

  return {
    "crews.task": operation({
      tool: "crew_task",
      description: "Adds a crew task, or changes the one with this id.",
      callers: EVERYONE,
      isListedFor: (agentId) => crews.hasPartIn(agentId),
      input: taskInput,
      output: taskView,
      handle({ crew: name, id: taskId, owner, due, ...fields }, caller) {
        const crew = crews.meant(name, caller);
        const change = {
          ...fields,
          owner: owner && ownerIn(crew, owner),
          dueAt: due ? dueAtOf(due, clock.now()) : undefined,
        };
        if (due === null) Object.assign(change, { dueAt: null });
        const before = taskId === undefined ? undefined : changeable(crew, taskId, caller);
        if (before?.kind === "domain" && (owner || Object.keys(fields).length > 0))
          throw new OverseerError("refused", "id: Overseer keeps a domain's task. You may only set when it is due.");
        const title = fields.title ?? before?.title;
        if (!title) throw new OverseerError("invalid", "title: give one, or the id of a task to change.");
        if (!before && crewTasks.of(crew.id).length >= LIMITS.crewTasks)
          throw new OverseerError("refused", `This crew has had ${LIMITS.crewTasks} tasks. Reopen or change one.`);
        const task = before
          ? crewTasks.change(before, change, caller.name)
          : crewTasks.add(crew.id, { ...change, title }, caller.name);
        requireGrounds(task);
        if (task.status === "open" && task.owner !== before?.owner && task.owner !== caller.agent) {
          const text = fenced([task.title, task.detail].filter(Boolean).join("\n"));
          const owner = agents.find(task.owner);
          if (owner) needs.deliveries.requireRoom(agents.ensureSession(owner).id, "keeper");
          crews.tell(task.owner, `You now own the crew task ${task.id}.\n${text}`);
        }
        return viewTask(needs, task);
      },
    }),
  };
}
