import type { z } from "zod";
import { settingsInForce } from "../../agents/settings";
import { overlapOf } from "../../audit/overlap";
import { vendorOf } from "../../backends/vendors";
import { OverseerError } from "../../base/errors";
import { newId } from "../../base/ids";
import { plainText } from "../../base/text";
import { KEEPER } from "../../ledger/ledger";
import { worktreeSettingsOf } from "../../workers/worktrees/project-settings";
import type { Crew } from "../crew";
import type { Domain } from "../domains";
import { type DomainPlan, type Plan, type planInput, USUAL_DOMAINS } from "../plan";
import { budgetText } from "./budget";
import { answersTo, endMission, openCardsOf, raiseFor } from "./cards";
import type { MissionNeeds } from "./needs";
import { relay } from "./relay";

const [APPROVE, CHANGE] = [1, 2];
const ALLOWED = {
  ask: "You are asked before each edit and command of theirs.",
  worktree: "They edit and run things in their own worktrees unasked.",
  all: "They edit and run anything unasked.",
};

const invalid = (message: string) => new OverseerError("invalid", message);
const isSame = (one: DomainPlan, other: DomainPlan) => JSON.stringify(one) === JSON.stringify(other);
/** No text of a model's can pass for a line of ours. */
const field = (label: string, values: string[]) =>
  values.map((value, at) => `${(at ? "" : `  ${label}`).padEnd(12)}${value.replaceAll("\n", `\n${" ".repeat(10)}| `)}`);

function requireSound({ domains, why }: Plan): void {
  if ((domains.length < USUAL_DOMAINS.least || domains.length > USUAL_DOMAINS.most) && !why)
    throw invalid(`why: a plan has ${USUAL_DOMAINS.least} to ${USUAL_DOMAINS.most} domains, unless you say why not.`);
  for (const [index, one] of domains.entries())
    for (const other of domains.slice(index + 1)) {
      if (one.name.toLowerCase() === other.name.toLowerCase()) throw invalid(`domains: two are named "${one.name}".`);
      const { globs, path } = overlapOf(one, other) ?? {};
      const both = path ? `: both allow ${path}` : "";
      if (globs) throw invalid(`domains: "${globs[0]}" of ${one.name} overlaps "${globs[1]}" of ${other.name}${both}.`);
    }
}

function bodyOf(needs: MissionNeeds, crew: Crew, plan: Plan): string {
  const fleet = needs.settings.read();
  const present = needs.domains.of(crew).map((domain) => domain.plan);
  const mark = (domain: DomainPlan) =>
    present.length === 0 ? "" : present.some((each) => isSame(each, domain)) ? " (unchanged)" : " (starts afresh)";
  const dropped = present.filter(({ name }) => !plan.domains.some((each) => each.name === name));
  const parts = plan.domains.map((domain, index) => [
    `${index + 1}. ${domain.name}${mark(domain)}`,
    ...field("Job", [domain.job]),
    ...field("Files", domain.allowedFiles),
    ...field("Must", domain.acceptance),
    ...field("Verify", domain.verify),
    ...field("Runs on", [[domain.backend, domain.model].filter(Boolean).join(", ")]),
  ]);
  const whole = [
    "The whole",
    ...field("Why", plan.why ? [plan.why] : []),
    ...field(
      "Drops",
      dropped.map(({ name }) => name),
    ),
    ...field("Set-up", plan.setUp ? [plan.setUp] : []),
    ...field("Suite", plan.suite),
    ...field("Budget", [budgetText(plan)]),
    ...field("Sends to", [...new Set(plan.domains.map(({ backend }) => vendorOf(backend, fleet.customBackends)))]),
  ];
  const { permissions } = settingsInForce(needs.agents.get(crew.id), fleet);
  const terms = `Approving starts the workers and allows these commands. ${ALLOWED[permissions]} After 3 rejections the lead may patch a part, within its files. Nothing reaches ${crew.target} until you approve the merge.`;
  return plainText([[`Goal: ${crew.goal}`], ...parts, whole, [terms]].map((lines) => lines.join("\n")).join("\n\n"));
}

/** Puts a plan before the person, in place of any that waits. Returns its card. */
export function propose(needs: MissionNeeds, crew: Crew, input: z.output<typeof planInput>): string {
  const { store, settings, cards, agents, projectAudits, crews, crewLog } = needs;
  if (crew.stage === "merging") throw new OverseerError("refused", "The person has approved the merge.");
  const lead = settingsInForce(agents.get(crew.id), settings.read());
  // What the person set for the project binds every plan.
  const withTheirs = (commands: string[]) => [...new Set([...commands, ...projectAudits.read(crew.project).verify])];
  const domains = input.domains.map(
    ({ name, job, allowedFiles, acceptance, verify, backend = lead.backend, model }) => ({
      ...{ name, job, allowedFiles, acceptance, verify: withTheirs(verify), backend },
      model: model ?? (backend === lead.backend ? lead.model : null),
    }),
  );
  const setUp = input.setUp ?? worktreeSettingsOf(store, crew.project).setUp;
  const plan = { ...input, domains, setUp, suite: withTheirs(input.suite) };
  requireSound(plan);
  for (const open of openCardsOf(needs, crew, "crew-plan")) cards.withdraw(open, "A newer plan replaces it.");
  const { id: card } = raiseFor(needs, crew, "crew-plan", newId("plan"), {
    title: `Approve the ${crew.plan ? "new " : ""}plan for "${crews.nameOf(crew)}"?`,
    body: bodyOf(needs, crew, plan),
    options: ["Approve", "Change it", "Cancel the mission"],
    wordsWith: CHANGE,
  });
  crews.update(crew, { proposal: { plan, card } });
  crewLog.add(crew.id, `Proposed a plan: ${domains.map(({ name }) => name).join(", ")}.`, "event", crews.nameOf(crew));
  return card;
}

export function dropDomain({ cards, crewTasks, domains }: MissionNeeds, domain: Domain, reason: string): void {
  cards.withdraw(cards.find(domain.escalation ?? ""), reason);
  cards.withdraw(cards.findOpen("crew-trouble", `${domain.crewId} ${domain.id}`), reason);
  domains.stop(domain, reason);
  domains.remove(domain);
  crewTasks.change(crewTasks.get(domain.crewId, domain.id), { status: "dropped", reason }, KEEPER);
}

/** Acts on what the person said to the plan that waits. */
export function settlePlan(needs: MissionNeeds, crew: Crew): undefined {
  const { cards, crews, crewTasks, domains } = needs;
  const answer = answersTo(needs, crew, "crew-plan").find(({ card }) => card.id === crew.proposal?.card);
  if (!crew.proposal || cards.find(crew.proposal.card)?.status === "open") return;
  const { plan } = crew.proposal;
  crews.update(crew, { proposal: null });
  if (!answer || answer.choice === CHANGE)
    return void relay(needs, crew, "The person did not approve your plan.", answer?.words ?? null);
  if (answer.choice !== APPROVE)
    return void endMission(needs, crew, "cancelled", "The person declined its plan.", "person");
  const present = domains.of(crew);
  for (const domain of present)
    if (!plan.domains.some((each) => isSame(each, domain.plan))) dropDomain(needs, domain, "The plan changed.");
  for (const each of plan.domains.filter((each) => !present.some((domain) => isSame(each, domain.plan))))
    domains.add(crewTasks.add(crew.id, { kind: "domain", title: each.name }, KEEPER).id, crew.id, each);
  crews.moveTo(crew, "working", { plan, integration: null });
}
