import { z } from "zod";
import { vendorOf } from "../backends/vendors";
import { OverseerError } from "../base/errors";
import { id, nothing, path } from "../base/fields";
import { EVERYONE, operation, PERSON } from "../base/operation";
import { requireProtectable } from "../sandbox/protect";
import { requireProject } from "../sessions/project";
import { agentKind, overseerScope } from "./agents";
import type { Assignments } from "./assignments";
import type { Models } from "./models";
import { agentName } from "./names";
import type { Roster } from "./roster";
import { settingChanges } from "./settings";
import { agentView, type ViewNeeds, viewAgent } from "./view";
import type { Watchers } from "./watchers";

const MOST_PLANNED = 100;

interface Needs extends ViewNeeds {
  models: Models;
  roster: Roster;
  watchers: Watchers;
  assignments: Assignments;
}

export function rosterOperations(needs: Needs) {
  const { settings, agents, models, roster, watchers, assignments } = needs;
  return {
    "agents.create": operation({
      description:
        "Creates an agent, or with a `scope` or a `project` an overseer. `start` switches it on, and `sessions` move to it once it runs.",
      callers: EVERYONE,
      input: z.strictObject({
        name: agentName.nullish(),
        kind: agentKind.nullish(),
        scope: overseerScope.exclude(["global"]).nullish(),
        project: path.nullish(),
        /** Each moves once the overseer is running, if it then still has `watcher`, by default its present one. */
        sessions: z
          .array(z.strictObject({ session: id, watcher: id.nullish() }))
          .max(MOST_PLANNED)
          .optional(),
        start: z.boolean().default(false),
        ...settingChanges,
      }),
      output: agentView,
      async prepare({ project, start, backend, model, reflectModel, protect }) {
        await requireProtectable(protect);
        const backendName = backend ?? settings.read().backend;
        const missing = start && (await models.findMissingProgram(backendName));
        if (missing) throw new OverseerError("refused", missing.message);
        for (const [field, each] of Object.entries({ model, reflectModel }))
          if (each) await models.requireOffered(backendName, each, field);
        return project ? await requireProject(project) : null;
      },
      needsApproval(input, project) {
        const what = input.kind ?? (input.scope || project || input.sessions ? "overseer" : "agent");
        const title = `Create ${input.start ? "and start " : ""}${input.name ? `the ${what} ${input.name}` : `an ${what}`}?`;
        const sessions = input.sessions?.map(({ session }) => assignments.getSession(session).name);
        const backend = input.backend ?? settings.read().backend;
        const vendor = vendorOf(backend, settings.read().customBackends);
        return { title, change: { ...input, project: project ?? undefined, sessions, backend, "sends to": vendor } };
      },
      handle({ name, kind, scope, project: _typed, sessions, start, ...own }, caller, project) {
        if (watchers.isLeftOut(project))
          throw new OverseerError("refused", "project: it is left out, so its overseer would see nothing.");
        const draft = { name, kind: kind ?? (sessions && "overseer"), scope, project, settings: own };
        const agent = roster.create(draft, caller.name);
        for (const { session, watcher } of sessions ?? [])
          assignments.plan(assignments.getSession(session), agent, watcher);
        if (start) roster.setSwitch(agent, true, caller.name);
        return viewAgent(needs, agent.id);
      },
    }),

    "agents.set": operation({
      description: "Changes an agent's name or settings. Null puts the automatic title or the default back.",
      callers: PERSON,
      input: z.strictObject({ agent: id, name: agentName.nullish(), ...settingChanges }),
      output: agentView,
      async prepare({ agent, backend = agents.get(agent).settings.backend, model, reflectModel, protect }) {
        await requireProtectable(protect);
        for (const [field, each] of Object.entries({ model, reflectModel }))
          if (each) await models.requireOffered(backend ?? settings.read().backend, each, field);
      },
      handle({ agent: idOrName, ...change }, caller) {
        const agent = agents.get(idOrName);
        roster.change(agent, change, caller.name);
        return viewAgent(needs, agent.id);
      },
    }),

    "agents.delete": operation({
      description: "Stops an agent and removes it. Its sessions fall back, and its folder stays.",
      callers: PERSON,
      input: z.strictObject({ agent: id }),
      output: nothing,
      handle({ agent }, caller) {
        roster.delete(agents.get(agent), caller.name);
        return {};
      },
    }),
  };
}
