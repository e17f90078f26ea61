import { z } from "zod";
import { amount } from "../base/amounts";
import { OverseerError } from "../base/errors";
import { id, nothing, path } from "../base/fields";
import { AGENTS, operation, PERSON } from "../base/operation";
import { fenced, oneLine } from "../base/text";
import type { Crew } from "./crew";
import { textAt } from "./git/branches";
import { budgetText } from "./missions/budget";
import { endMission } from "./missions/cards";
import { approveMerge } from "./missions/merging";
import type { MissionNeeds } from "./missions/needs";
import { reportOf, taskText } from "./report";
import { crewSummary, crewView, viewCrew } from "./view";

const named = z.strictObject({ crew: id.optional() });
const LOG_LINES = 20;

async function changedFile({ checkout, integration }: Crew, path: string, commit: string): Promise<string> {
  const file = integration?.files.find((each) => each.path === path);
  if (!file || (commit !== integration?.base && commit !== integration?.commit))
    throw new OverseerError("not-found", "The crew's work has changed since. Open its review again.");
  return file.change === (commit === integration.base ? "added" : "deleted") ? "" : textAt(checkout, commit, path);
}

export function crewOperations(needs: MissionNeeds) {
  const { agents, crews, crewLog } = needs;
  return {
    "crews.list": operation({
      description: "Lists the crews, newest first.",
      callers: PERSON,
      input: nothing,
      output: z.object({ items: z.array(crewSummary) }),
      handle: () => ({ items: crews.all().map((crew) => ({ ...crew, name: crews.nameOf(crew) })) }),
    }),

    "crews.get": operation({
      description: "Reads a crew's domains, tasks, evidence and cost, and its report.",
      callers: PERSON,
      input: named,
      output: crewView.extend({ report: z.string() }),
      handle({ crew }, caller) {
        const view = viewCrew(needs, crews.meant(crew, caller));
        return { ...view, report: reportOf(view) };
      },
    }),

    "crews.status": operation({
      tool: "crew",
      description: "Shows where your crew's mission stands, with its tasks and the end of its log.",
      callers: AGENTS,
      isListedFor: (agentId) => crews.hasPartIn(agentId),
      input: named,
      output: z.object({ mission: z.string(), tasks: z.array(z.string()), log: z.array(z.string()) }),
      handle({ crew }, caller) {
        const view = viewCrew(needs, crews.meant(crew, caller));
        const log = crewLog.page(view.id, LOG_LINES).reverse();
        return {
          mission: fenced(reportOf({ ...view, tasks: [] })),
          tasks: view.tasks.map(taskText),
          log: log.map(({ author, kind, text }) => oneLine(`${author} (${kind}): ${text}`, 500)),
        };
      },
    }),

    "crews.file": operation({
      description: "Reads a changed file as it is before or after a crew's merge.",
      callers: PERSON,
      input: named.extend({ path, commit: id }),
      output: z.object({ text: z.string() }),
      prepare: ({ crew, path, commit }, _abandoned, callerOf) =>
        changedFile(crews.meant(crew, callerOf()), path, commit),
      handle: (_input, _caller, text) => ({ text }),
    }),

    "crews.merge": operation({
      description: "Approves the merge of a crew's verified work. With `commit`, only if that is still the work.",
      callers: PERSON,
      input: named.extend({ commit: id.optional() }),
      output: z.object({ id: z.string() }),
      handle({ crew: name, commit }, caller) {
        const crew = crews.commanded(name, caller);
        approveMerge(needs, crew, commit);
        crewLog.add(crew.id, "Approved the merge.", "event", caller.name);
        return crew;
      },
    }),

    "crews.cancel": operation({
      description: "Ends a mission without merging. Its branches and its memory stay.",
      callers: PERSON,
      input: named,
      output: nothing,
      handle({ crew: name }, caller) {
        const crew = crews.commanded(name, caller);
        if (crew.stage === "merging") throw new OverseerError("refused", "Its merge is being made.");
        endMission(needs, crew, "cancelled", "The person cancelled it.", caller.name);
        return {};
      },
    }),

    "crews.set": operation({
      description: "Changes a mission's budget, or which standing agents are members of its crew.",
      callers: PERSON,
      input: named.extend({
        budget: amount("dollars").optional(),
        tokens: amount("tokens").optional(),
        members: z.array(id).max(20).optional(),
      }),
      output: nothing,
      handle({ crew: name, budget, tokens, members: names }, caller) {
        const crew = crews.commanded(name, caller);
        if (budget || tokens) {
          if (!crew.plan)
            throw new OverseerError("refused", "budget: it comes with the plan. Ask for it on that card.");
          const plan = { ...crew.plan, budget: budget ?? crew.plan.budget, tokens: tokens ?? crew.plan.tokens };
          crews.update(crew, { plan });
          crewLog.add(crew.id, `Set the budget to ${budgetText(plan)}.`, "event", caller.name);
        }
        const members = names?.map((each) => agents.get(each).id).filter((each) => each !== crew.id);
        if (members) crews.update(crew, { members: [...new Set(members)] });
        return {};
      },
    }),
  };
}
