import { z } from "zod";
import { OverseerError } from "../../base/errors";
import { id, writtenLine } from "../../base/fields";
import { EVERYONE, operation, WORKER } from "../../base/operation";
import type { Workers } from "../../workers/workers";
import { shortText, type TaskNeeds, taskView, viewTask } from "../task-operations";
import { agentMeant } from "../whose";
import type { ReviewAsking } from "./asking";
import { ROUND_FOR } from "./lenses";
import { type ReviewRecords, roundRow } from "./records";
import { sticksBy } from "./sticking";

interface Needs extends TaskNeeds {
  workers: Workers;
  reviewRecords: ReviewRecords;
  reviewAsking: ReviewAsking;
}

const about = z.strictObject({ agent: id.optional().describe("Leave it out.") });
const roundView = roundRow
  .omit({ agentId: true, news: true, worker: true, postponedAt: true })
  .extend({ findings: z.array(z.object({ title: z.string(), topic: z.string(), task: taskView.nullable() })) });

export function reviewOperations(needs: Needs) {
  const { agents, workers, crewTasks, reviewRecords, reviewAsking } = needs;
  const isListedFor = (agentId: string | undefined) =>
    reviewAsking.reviewedAs(agents.find(agentId ?? "")) !== undefined;
  return {
    "reviews.start": operation({
      tool: "review",
      toolEffect: "runs",
      description: "Has an independent reviewer read your record. You are told what it finds, so do not wait.",
      callers: EVERYONE,
      isListedFor,
      input: about,
      output: roundRow.pick({ id: true, lens: true }),
      handle: ({ agent }, caller) =>
        reviewAsking.ask(agentMeant(needs, agent, caller), caller.role === "person" ? "person" : "agent"),
    }),

    "reviews.list": operation({
      description:
        "Lists the latest review rounds of the caller, or for the person of `agent`, with what became of each finding.",
      callers: EVERYONE,
      input: about,
      /** `nextLens` is null for an agent that has no reviews. */
      output: z.object({ items: z.array(roundView), nextLens: z.string().nullable() }),
      handle(input, caller) {
        const agent = agentMeant(needs, input.agent, caller);
        const reviewed = reviewAsking.reviewedAs(agent);
        const tasks = new Map(crewTasks.of(agent.id).map((task) => [task.id, viewTask(needs, task)]));
        return {
          items: reviewRecords.of(agent.id).map((round) => ({
            ...round,
            findings: round.findings.map((each) => ({ ...each, task: tasks.get(each.task ?? "") ?? null })),
          })),
          nextLens: reviewed ? reviewAsking.nextLens(agent, reviewed) : null,
        };
      },
    }),

    "reviews.settle": operation({
      tool: "finding",
      description: "Accepts or drops a review's finding.",
      callers: EVERYONE,
      isListedFor,
      input: z.strictObject({
        id,
        sticksBy: sticksBy.optional().describe("To accept it: what makes the fix stick."),
        proof: shortText.optional().describe("To accept it: what you did."),
        reason: shortText.optional().describe("To drop it: why."),
      }),
      output: taskView.pick({ id: true, status: true }),
      handle({ id: taskId, sticksBy: by, proof, reason }, caller) {
        const [task] = crewTasks.where("id = ? AND kind = 'finding'", [taskId]);
        if (!task || (caller.role !== "person" && caller.agent !== task.crewId && caller.agent !== task.owner))
          throw new OverseerError("not-found", "id: there is no such finding.");
        if (task.status !== "open") throw new OverseerError("refused", `id: it is ${task.status} already.`);
        if (by && proof && !reason)
          return crewTasks.change(task, { status: "done", proof: `${by}: ${proof}` }, caller.name);
        if (reason && !by && !proof) return crewTasks.change(task, { status: "dropped", reason }, caller.name);
        const how = `To accept it, give proof and sticksBy (${sticksBy.options.join(", ")}). To drop it, give only a reason.`;
        throw new OverseerError("invalid", how);
      },
    }),

    "reviews.report": operation({
      tool: "findings",
      description: "Hands in your findings, the gravest first. A second call replaces the first.",
      callers: WORKER,
      input: z.strictObject({
        findings: z
          .array(
            z.strictObject({
              title: writtenLine(200),
              evidence: shortText,
              topic: writtenLine(60),
              isAboutLead: z.boolean().default(false),
            }),
          )
          .max(50),
      }),
      output: z.object({ next: z.string() }),
      handle({ findings }, caller) {
        const [round] = reviewRecords.where("worker = ? AND status = 'running'", [workers.calling(caller).id]);
        if (!round) throw new OverseerError("refused", "You have no review under way.");
        const { mostFindings } = ROUND_FOR[round.reviewed];
        reviewRecords.update(round, { findings: findings.slice(0, mostFindings) });
        return {
          next: `${findings.length > mostFindings ? `Only the first ${mostFindings} are kept. ` : ""}Call done.`,
        };
      },
    }),
  };
}
