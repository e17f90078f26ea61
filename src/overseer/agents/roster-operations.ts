import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id, path } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import { requireProject } from "../sessions/project";
import { agentKind, overseerScope } from "./agents";
import type { Models } from "./models";
import { agentName } from "./names";
import type { Roster } from "./roster";
import { settingChanges } from "./settings";
import { agentView, type ViewNeeds, viewAgent } from "./view";

interface Needs extends ViewNeeds {
  models: Models;
  roster: Roster;
}

export function rosterOperations(needs: Needs) {
  const { settings, agents, models, roster } = needs;
  return {
    "agents.create": operation({
      description: "Creates an agent or an overseer, and switches it on if `start` is set.",
      callers: PERSON,
      input: z.strictObject({
        name: agentName.nullish(),
        kind: agentKind.nullish(),
        scope: overseerScope.exclude(["global"]).nullish(),
        project: path.nullish(),
        start: z.boolean().default(false),
        ...settingChanges,
      }),
      output: agentView,
      async prepare({ project, start, backend, model }) {
        const backendName = backend ?? settings.read().backend;
        const missing = start && (await models.findMissingProgram(backendName));
        if (missing) throw new OverseerError("refused", missing.message);
        if (model) await models.requireOffered(backendName, model);
        return project ? await requireProject(project) : null;
      },
      handle({ name, kind, scope, project: _typed, start, ...own }, caller, project) {
        const agent = roster.create({ name, kind, scope, project, settings: own }, caller.name);
        if (start) roster.setSwitch(agent, true, caller.name);
        return viewAgent(needs, agent.id);
      },
    }),

    "agents.set": operation({
      description: "Changes an agent's name or settings. Null puts the automatic title or the default back.",
      callers: PERSON,
      input: z.strictObject({ agent: id, name: agentName.nullish(), ...settingChanges }),
      output: agentView,
      async prepare({ agent, backend = agents.get(agent).settings.backend, model }) {
        if (model) await models.requireOffered(backend ?? settings.read().backend, model);
      },
      handle({ agent: idOrName, ...change }, caller) {
        const agent = agents.get(idOrName);
        roster.change(agent, change, caller.name);
        return viewAgent(needs, agent.id);
      },
    }),
  };
}
