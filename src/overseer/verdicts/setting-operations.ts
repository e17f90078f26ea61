import { z } from "zod";
import { suggestCommands } from "../audit/suggestions";
import { OverseerError } from "../base/errors";
import { id, path } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import { scrubSecrets } from "../base/secrets";
import type { Ledger } from "../ledger/ledger";
import { requireProject } from "../sessions/project";
import { checkoutOf } from "./checkout";
import { type ProjectAudits, projectAudit } from "./projects";

const MOST_COMMANDS = 20;
const MOST_RULES = 100;
const command = z.string().trim().min(1, "must not be empty").max(2000);

export function auditSettingOperations({ ledger, projectAudits }: { ledger: Ledger; projectAudits: ProjectAudits }) {
  const waivable = async () => {
    const { ruleIds, whyNotWaivable } = await import("../audit/waivers");
    return ruleIds().filter((rule) => !whyNotWaivable(rule));
  };
  return {
    "audits.settings": operation({
      description: "Reads how a project is audited, and the commands that its manifests suggest.",
      callers: PERSON,
      input: z.strictObject({ folder: path }),
      output: z.object({
        project: z.string(),
        settings: projectAudit,
        suggested: z.array(z.string()),
        rules: z.array(z.string()),
      }),
      async prepare({ folder }) {
        const project = await requireProject(folder);
        return { project, suggested: suggestCommands(checkoutOf(folder) ?? folder), rules: await waivable() };
      },
      handle: (_input, _caller, ready) => ({ ...ready, settings: projectAudits.read(ready.project) }),
    }),

    "audits.configure": operation({
      description: "Sets a project's verify commands, its waived rules, and its consent to automatic rounds.",
      callers: PERSON,
      input: z.strictObject({
        folder: path,
        verify: z.array(command).max(MOST_COMMANDS).optional(),
        automatic: z.boolean().optional(),
        allow: z.array(id).max(MOST_RULES).optional(),
        forbidApiBreakage: z.boolean().optional(),
      }),
      output: z.object({ project: z.string(), settings: projectAudit }),
      async prepare({ folder, ...change }) {
        const rules = await waivable();
        if (change.allow?.some((rule) => !rules.includes(rule))) {
          throw new OverseerError("invalid", `allow: the rules that can be waived are ${rules.join(", ")}.`);
        }
        return { project: await requireProject(folder), detail: await scrubSecrets(JSON.stringify(change)) };
      },
      handle({ folder: _folder, ...change }, caller, { project, detail }) {
        const settings = projectAudit.parse({ ...projectAudits.read(project), ...change });
        projectAudits.write(project, settings);
        ledger.record({ actor: caller.name, action: "audit.configured", summary: project, detail });
        return { project, settings };
      },
    }),
  };
}
