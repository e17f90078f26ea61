import { codeOf, messageOf } from "../../base/errors";
import { clipMiddle, fenced } from "../../base/text";
import { KEEPER } from "../../ledger/ledger";
import { requireRoom } from "../../workers/limits";
import type { Crew } from "../crew";
import type { Domain } from "../domains";
import { tipOf } from "../git/branches";
import { reviewOf } from "./acceptance";
import { raiseFor } from "./cards";
import type { Job, MissionNeeds } from "./needs";

export const TROUBLE_LENGTH = 6000;

/** Why no worker can start for it now. */
function whyNoRoom(needs: MissionNeeds, crew: Crew, domain: Domain, type: "builder" | "reviewer"): string | null {
  const claim = { id: "", project: crew.project, contract: domain.plan, isCopy: false };
  const lead = needs.agents.get(crew.id);
  try {
    requireRoom(needs, lead, type, type === "builder" ? claim : undefined);
    return needs.mayStartTurn(needs.agents.ensureSession(lead)).whyNot ?? null;
  } catch (error) {
    if (codeOf(error) !== "refused") throw error;
    return messageOf(error);
  }
}

function startOf(needs: MissionNeeds, crew: Crew, domain: Domain): Job {
  const { agents, projectAudits, spawning, workers, crewLog, crewTasks, domains } = needs;
  const { name, job, allowedFiles, acceptance, verify, backend, model } = domain.plan;
  return async () => {
    const source = { project: crew.project, folder: crew.checkout, base: await tipOf(crew) };
    return () => {
      if (domains.where("id = ? AND worker_id IS NULL", [domain.id]).length === 0) return;
      if (whyNoRoom(needs, crew, domain, "builder")) return;
      const workerId = spawning.start(agents.get(crew.id), {
        ...{
          type: "builder",
          name,
          source,
          holdsOnPass: true,
          reportsBack: false,
          setUp: crew.plan?.setUp ?? undefined,
        },
        job: `${job}\n\nThis is one part of a larger goal, whose other parts others are building:\n${fenced(crew.goal)}`,
        role: { backend, model: model ?? undefined, text: "" },
        context: domain.advice
          ? `An earlier try at this job was given up. The advice on it:\n${fenced(domain.advice)}`
          : undefined,
        contract: { ...projectAudits.contractFor(crew.project), domain: name, allowedFiles, acceptance, verify },
      });
      domains.update(domain, { workerId, sessions: [...domain.sessions, workers.get(workerId).sessionId] });
      crewTasks.change(crewTasks.get(crew.id, domain.id), { owner: workerId }, KEEPER);
      crewLog.add(crew.id, `Started a worker on ${name}.`);
    };
  };
}

/** A pause and a spent budget have their own cards. Nothing else would tell the person why a part never starts. */
function tellOfWait(needs: MissionNeeds, crew: Crew, { id, plan }: Domain, waits: string | null): void {
  const { cards, agents, crews, mayStartTurn } = needs;
  cards.withdraw(cards.findOpen("crew-trouble", `${crew.id} ${id}`), "It no longer waits for that.");
  if (!waits || mayStartTurn(agents.ensureSession(agents.get(crew.id))).whyNot) return;
  raiseFor(needs, crew, "crew-trouble", id, {
    title: `${crews.nameOf(crew)} cannot go on with ${plan.name}`,
    body: waits,
  });
}

/** Brings a domain's record and task up to date with its worker, and returns the slow work that it needs next. */
export function advance(needs: MissionNeeds, crew: Crew, domain: Domain): Job | undefined {
  const { cards, crews, crewLog, crewTasks, domains } = needs;
  const [state, task] = [domains.stateOf(domain), crewTasks.get(crew.id, domain.id)];
  if (state === "verified") return undefined;
  domains.update(domain, { evidence: null });
  if (task.status !== "open") crewTasks.change(task, { status: "open" }, KEEPER);
  if (state === "stuck") {
    if (domain.trouble !== null) return undefined;
    const trouble = clipMiddle(domains.workerOf(domain)?.result ?? "Its worker is gone.", TROUBLE_LENGTH);
    domains.update(domain, { trouble });
    crewLog.add(crew.id, `${domain.plan.name} is stuck. ${trouble}`);
    const how = "Use `rework` to show its diff, retry with advice, patch it, or escalate.";
    return void crews.tell(
      crew.id,
      `The domain ${JSON.stringify(domain.plan.name)} is stuck. ${how}\n${fenced(trouble)}`,
    );
  }
  cards.withdraw(cards.find(domain.escalation ?? ""), "It is under way again.");
  const review = reviewOf(needs, crew, domain);
  const waits = state === "waiting" || review ? whyNoRoom(needs, crew, domain, review ? "reviewer" : "builder") : null;
  domains.update(domain, { trouble: null, escalation: null, waits });
  if (waits !== domain.waits) tellOfWait(needs, crew, domain, waits);
  if (waits) return undefined;
  return state === "waiting" ? startOf(needs, crew, domain) : review;
}
