import { basename } from "node:path";
import { z } from "zod";
import type { Models } from "../agents/models";
import { agentName, autoTitle } from "../agents/names";
import { settingChanges, settingsInForce } from "../agents/settings";
import { vendorOf } from "../backends/vendors";
import { OverseerError } from "../base/errors";
import { id, words, writtenText } from "../base/fields";
import { type Caller, operation, PERSON, type Proposal } from "../base/operation";
import { absolutePath, requireFolder } from "../base/paths";
import { fenced, oneLine } from "../base/text";
import { requireProject } from "../sessions/project";
import type { Turns } from "../sessions/turns";
import { folderFor } from "../workers/source";
import { slugOf } from "../workers/spawning";
import { targetIn } from "./git/branches";
import { leadsJob } from "./missions/leading";
import type { MissionNeeds } from "./missions/needs";
import { reportOf } from "./report";
import { crewSummary, viewCrew } from "./view";

export const MOST_CREWS = 20;
const goalLength = z.string().max(8000, "must be at most 8000 characters");
const { backend, model, permissions } = settingChanges;

interface Needs extends MissionNeeds {
  models: Models;
  turns: Turns;
  requestApproval(operation: string, input: unknown, proposal: Proposal, caller: Caller): string;
}

const startInput = z.strictObject({
  goal: goalLength.pipe(words),
  folder: absolutePath,
  /** By default the one that is checked out. */
  branch: id.optional(),
  name: agentName.optional(),
  /** Whose ceiling it shares. */
  overseer: id.optional(),
  /** That overseer worded the goal, so it is not kept as the person's words. */
  isProposed: z.boolean().optional(),
  ...{ backend, model, permissions },
});
type Start = z.output<typeof startInput>;

export function crewStartOperations(needs: Needs) {
  const { settings, ledger, agents, messages, roster, models, turns, crews, crewLog } = needs;

  async function requireRunnable(backendName: string, modelName: string | null | undefined) {
    const missing = await models.findMissingProgram(backendName);
    if (missing) throw new OverseerError("refused", missing.message);
    if (modelName) await models.requireOffered(backendName, modelName);
  }

  async function placeOf(input: Start) {
    requireFolder("folder", input.folder);
    await requireRunnable(input.backend ?? settings.read().backend, input.model);
    return { project: await requireProject(input.folder), ...(await targetIn(input.folder, input.branch)) };
  }

  function proposalOf(input: Start, { checkout, target }: Awaited<ReturnType<typeof placeOf>>): Proposal {
    const fleet = settings.read();
    const runsOn = input.backend ?? fleet.backend;
    const ceiling = input.overseer && agents.get(input.overseer).name;
    const change = { goal: input.goal, repository: checkout, "merges into": target, "under the ceiling of": ceiling };
    const lead = {
      backend: runsOn,
      "sends to": vendorOf(runsOn, fleet.customBackends),
      permissions: fleet.permissions,
    };
    return {
      title: `Start a crew in ${basename(checkout)}: ${oneLine(input.goal, 120)}`,
      change: { ...change, ...lead },
    };
  }

  return {
    "crews.start": operation({
      description: "Starts a crew on a goal. Its lead then proposes a plan.",
      callers: PERSON,
      input: startInput,
      output: crewSummary,
      prepare: placeOf,
      needsApproval: proposalOf,
      handle({ goal, name, overseer: named, isProposed, backend, model, permissions }, caller, place) {
        if (crews.where("ended_at IS NULL").length >= MOST_CREWS)
          throw new OverseerError("refused", `${MOST_CREWS} crews are at work. Merge or cancel one first.`);
        const overseer = named === undefined ? undefined : agents.get(named);
        if (overseer?.kind === "agent") throw new OverseerError("invalid", `overseer: ${overseer.name} is not one.`);
        const own = { backend, model, permissions, purpose: goal, job: leadsJob({ ...place, goal, leads: 1 }) };
        const lead = roster.create({ name, kind: "agent", project: null, settings: own }, caller.name);
        const branch = `overseer/crew-${slugOf(name ?? autoTitle({ ...lead, purpose: goal }))}-${lead.id.slice(-8)}`;
        crews.add({ ...place, id: lead.id, goal, branch, overseer: overseer?.id ?? null });
        crewLog.add(lead.id, `Started the crew, for ${place.target}.`, "event", caller.name);
        ledger.record({ actor: caller.name, action: "crew.started", summary: lead.name, detail: oneLine(goal, 300) });
        if (isProposed) crews.tell(lead.id, "The person has approved this mission. Begin with the plan.");
        else messages.fromPerson(agents.ensureSession(lead).id, goal);
        return viewCrew(needs, crews.meant(lead.id, caller));
      },
    }),

    "crews.propose": operation({
      tool: "propose_crew",
      description:
        "Asks the person to start a crew on a goal that takes several workers. It spends under your ceiling.",
      callers: ["overseer"],
      input: z.strictObject({
        goal: goalLength.pipe(writtenText),
        folder: absolutePath.optional().describe("A project that you watch. By default your own."),
      }),
      output: z.object({ card: z.string() }),
      async prepare({ goal, folder }, _abandoned, callerOf) {
        const overseer = agents.get(callerOf().agent ?? "");
        if (!folder && !overseer.project) throw new OverseerError("invalid", "folder: name the project.");
        const input = {
          goal,
          folder: await folderFor(needs, overseer, folder),
          overseer: overseer.id,
          isProposed: true,
        };
        const place = await placeOf(input);
        return { input: { ...input, branch: place.target }, place };
      },
      handle: (_input, caller, { input, place }) => ({
        card: needs.requestApproval("crews.start", input, proposalOf(input, place), caller),
      }),
    }),

    "crews.newLead": operation({
      description: "Has a new lead take over a crew, with its whole memory. Its workers carry on.",
      callers: PERSON,
      input: z.strictObject({ crew: id.optional(), backend, model }),
      output: crewSummary,
      async prepare({ crew, ...chosen }, _abandoned, callerOf) {
        const now = settingsInForce(agents.get(crews.commanded(crew, callerOf()).id), settings.read());
        await requireRunnable(chosen.backend ?? now.backend, chosen.model);
      },
      handle({ crew: name, ...chosen }, caller) {
        const crew = crews.commanded(name, caller);
        const [lead, leads] = [agents.get(crew.id), crew.leads + 1];
        const isMoved = chosen.backend && chosen.backend !== settingsInForce(lead, settings.read()).backend;
        const model = chosen.model ?? (isMoved ? null : undefined);
        roster.change(
          lead,
          { ...chosen, model, job: leadsJob({ ...crew, leads }) },
          caller.name,
          "A new lead takes over.",
        );
        if (crew.stage !== "starting") roster.setSwitch(agents.get(crew.id), true, caller.name);
        turns.askToCancel(agents.ensureSession(lead).id);
        crews.update(crew, { leads });
        crewLog.add(crew.id, "A new lead took over.", "event", caller.name);
        const view = viewCrew(needs, crew);
        const news = "You take over this crew now. Act only if it has no plan or is stuck, or a task is yours.";
        crews.tell(
          crew.id,
          `${news}\n${fenced([reportOf(view), ...view.cards.map(({ title }) => `The person is asked: ${title}`)].join("\n\n"))}`,
        );
        return view;
      },
    }),
  };
}
