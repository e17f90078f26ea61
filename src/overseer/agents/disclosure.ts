import { z } from "zod";
import { vendorOf } from "../backends/vendors";
import { id } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { Sessions } from "../sessions/sessions";
import type { Settings } from "../settings/settings";
import type { Agents } from "./agents";
import { settingsInForce } from "./settings";
import type { Watchers } from "./watchers";

const SENT = [
  "the questions of the sessions that it watches, with the message around each",
  "the last message of each turn of a session that is assigned to it",
  "each session's name, project, state and the start of its first prompt",
  "alerts and reports, with the end of a failed task's output",
  "its job, its notes, its memory and those of the projects that it watches, and what you write to it",
  "for each review, the same record of its own doings, which also goes to any backend that you allow to review",
];

interface Needs {
  settings: Settings;
  sessions: Sessions;
  agents: Agents;
  watchers: Watchers;
}

export function disclosureOperations({ settings, sessions, agents, watchers }: Needs) {
  return {
    "overseers.disclosure": operation({
      description: "Says what an overseer, or a new one on `backend`, would send to which vendor.",
      callers: PERSON,
      input: z.strictObject({ agent: id.optional(), backend: id.optional() }),
      output: z.object({
        /** False for a plain agent, and for an overseer that has been on before. */
        isFirstStart: z.boolean(),
        backend: z.string(),
        vendor: z.string(),
        text: z.string(),
        /** Those that sessions have been seen in, and those that are left out. */
        projects: z.array(z.object({ path: z.string(), isLeftOut: z.boolean() })),
      }),
      handle(input) {
        const fleet = settings.read();
        const agent = input.agent === undefined ? undefined : agents.get(input.agent);
        const backend = input.backend ?? (agent ? settingsInForce(agent, fleet).backend : fleet.backend);
        const vendor = vendorOf(backend, fleet.customBackends);
        const seen = sessions.where("project IS NOT NULL GROUP BY project").flatMap(({ project }) => project ?? []);
        const paths = [...new Set([...seen, ...fleet.leftOutProjects])].sort();
        return {
          isFirstStart: !agent || (agent.kind === "overseer" && !agent.wasStarted),
          backend,
          vendor,
          text: [
            `This goes to ${vendor}:`,
            ...SENT.map((line) => `• ${line}`),
            "Secrets that are recognised are removed from what agents and tasks wrote. Each turn is paid for by your account there.",
          ].join("\n"),
          projects: paths.map((path) => ({ path, isLeftOut: watchers.isLeftOut(path) })),
        };
      },
    }),
  };
}
