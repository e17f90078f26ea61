import { z } from "zod";
import { settingsInForce } from "../../agents/settings";
import { noticeOf } from "../../audit/notice";
import { MINUTE_MS } from "../../base/clock";
import { OverseerError } from "../../base/errors";
import { captured, writtenLine } from "../../base/fields";
import { operation, WORKER } from "../../base/operation";
import { fenced } from "../../base/text";
import { KEEPER } from "../../ledger/ledger";
import type { Crew } from "../crew";
import type { Domain } from "../domains";
import { diffOf } from "../git/branches";
import job from "../prompts/acceptance.md";
import { shortText } from "../task-operations";
import { whyMissionWaits } from "../view";
import type { Job, MissionNeeds } from "./needs";

const MOST_TRIES = 3;
export const DIFF_LENGTH = 60_000;
const TIME_LIMIT_MS = 20 * MINUTE_MS;
const REMEDY = "Mend what the reviewer found, and add a test of that case.";

/** The start of a reviewer, if a change that passed its audit has none. Only a verdict passes a change. */
export function reviewOf(needs: MissionNeeds, crew: Crew, domain: Domain): Job | undefined {
  const { settings, agents, sessions, workers, worktrees, domains } = needs;
  const worker = domains.workerOf(domain);
  const { passedCommit: commit, base, folder, audit } = worktrees.find(worker?.id ?? "") ?? {};
  const reviewer = workers.find(domain.review?.reviewer ?? "");
  if (worker?.state !== "held" || !commit || !base || (domain.review && domain.review.commit !== commit)) {
    if (reviewer) workers.end(reviewer, { state: "cancelled", result: "The change is being worked on again." });
    return void domains.update(domain, { review: null });
  }
  if (reviewer?.endedAt === null) return undefined;
  // A pause or a spent budget is no fault of the reviewer's.
  const isHeld =
    reviewer && (whyMissionWaits(needs, crew) ?? needs.mayStartTurn(sessions.get(reviewer.sessionId)).whyNot);
  if (isHeld) return void domains.update(domain, { review: null });
  const tries = domain.review?.tries ?? 0;
  if (tries >= MOST_TRIES) {
    domains.update(domain, { review: null });
    const result = `It passed its audit, and ${tries} reviewers gave no verdict. The last: ${reviewer?.result ?? "unknown"}`;
    return void workers.end(worker, { state: "failed", result });
  }
  return async () => {
    const opening = [
      `The job:\n${fenced(domain.plan.job)}`,
      `Its acceptance criteria:\n${fenced((audit?.leftToReview ?? domain.plan.acceptance).join("\n"))}`,
      `The change:\n${fenced(await captured(await diffOf(crew.checkout, base, commit), DIFF_LENGTH))}`,
    ].join("\n\n");
    return () => {
      if (workers.find(worker.id)?.state !== "held" || worktrees.find(worker.id)?.passedCommit !== commit) return;
      const lead = agents.get(crew.id);
      const { backend, model } = settingsInForce(lead, settings.read());
      const id = workers.add(lead, {
        ...{ purpose: "acceptance", backend, model, job, opening, folder, isReadOnly: true, project: crew.project },
        ...{ operations: ["crews.verdict"], timeLimitMs: TIME_LIMIT_MS, reason: "A change passed its audit." },
        name: `${sessions.get(worker.sessionId).name}'s reviewer`,
      });
      const review = { reviewer: id, commit, tries: tries + 1 };
      domains.update(domain, { review, sessions: [...domain.sessions, workers.get(id).sessionId] });
    };
  };
}

export function verdictTool(needs: MissionNeeds) {
  const { sessions, workers, worktrees, auditRounds, crewLog, crewTasks, domains } = needs;
  const finding = { file: writtenLine(500), line: z.int().min(1), issue: writtenLine(500), evidence: shortText };
  return {
    "crews.verdict": operation({
      tool: "verdict",
      description: "Ends your review. Any finding sends the change back, and none passes it.",
      callers: WORKER,
      input: z.strictObject({
        summary: writtenLine(1000).describe("How you know that each criterion is met, or is not."),
        findings: z.array(z.strictObject(finding)).max(10),
      }),
      output: z.object({ next: z.string() }),
      handle({ summary, findings }, caller) {
        const reviewer = workers.calling(caller);
        const [domain] = domains.where("json_extract(review, '$.reviewer') = ?", [reviewer.id]);
        const worker = domain && domains.workerOf(domain);
        const { base, passedCommit: commit, audit, rounds = 0 } = worktrees.find(worker?.id ?? "") ?? {};
        if (!domain || worker?.state !== "held" || !base || !audit || !commit || commit !== domain.review?.commit)
          throw new OverseerError("refused", "The change is being worked on again. End your turn.");
        const [{ name }, { crewId, plan }] = [sessions.get(worker.sessionId), domain];
        workers.end(reviewer, { state: "done", result: summary });
        domains.update(domain, { review: null });
        if (findings.length > 0) {
          const flaws = findings.map((each) => ({ ...each, rule: "review", remedy: REMEDY }));
          const about = { worker: name, domain: plan.name, verify: plan.verify, findingsLeftOut: 0 };
          auditRounds.sendBack(worker, noticeOf({ ...about, findings: flaws }));
          sessions.update(worker.sessionId, { verdict: "rejected", verdictDetail: summary });
          crewLog.add(crewId, `The reviewer sent ${plan.name} back: ${summary}`);
          return { next: "End your turn." };
        }
        workers.end(worker, { state: "done", result: worker.result ?? "" });
        domains.update(domain, { evidence: { ...audit, base, commit, rounds, worker: name, review: summary } });
        crewTasks.change(
          crewTasks.get(crewId, domain.id),
          { status: "done", proof: `${audit.summary} Commit ${commit}.` },
          KEEPER,
        );
        crewLog.add(crewId, `${plan.name} passed its audit and its review, in round ${rounds}.`);
        return { next: "End your turn." };
      },
    }),
  };
}
