import { z } from "zod";
import { OverseerError } from "../base/errors";
import { id } from "../base/fields";
import { operation, PERSON } from "../base/operation";
import type { Ledger } from "../ledger/ledger";
import type { Sessions } from "../sessions/sessions";
import type { SpendPauses } from "../spend/pauses";
import type { Accounts } from "./accounts";
import type { Roster } from "./roster";
import { agentView, type ViewNeeds, viewAgent } from "./view";

interface Needs extends ViewNeeds {
  ledger: Ledger;
  sessions: Sessions;
  roster: Roster;
  accounts: Accounts;
  spendPauses: SpendPauses;
}

const aboutAgent = { callers: PERSON, input: z.strictObject({ agent: id }), output: agentView };

export function keepingOperations(needs: Needs) {
  const { agents, sessions, roster, ledger, accounts, spendPauses } = needs;
  return {
    "agents.archive": operation({
      description: "Archives an agent's session, which switches it off and deletes nothing.",
      ...aboutAgent,
      handle(input, { name: actor }) {
        const agent = agents.get(input.agent);
        const { id: sessionId, archivedWhile } = agents.ensureSession(agent);
        if (archivedWhile === null) {
          ledger.record({ actor, action: "agent.archived", summary: `Archived ${agent.name}`, sessionId });
          roster.setSwitch(agent, false, actor, { reason: "It was archived." });
          sessions.update(sessionId, { archivedWhile: agent.switchedOn ? "on" : "off" });
        }
        return viewAgent(needs, agent.id);
      },
    }),

    "agents.reopen": operation({
      description: "Reopens an archived agent's session, and switches it on again if archiving switched it off.",
      ...aboutAgent,
      handle(input, { name: actor }) {
        const agent = agents.get(input.agent);
        const { id: sessionId, archivedWhile } = agents.ensureSession(agent);
        if (archivedWhile === null) throw new OverseerError("refused", `${agent.name} is not archived.`);
        sessions.update(sessionId, { archivedWhile: null });
        ledger.record({ actor, action: "agent.reopened", summary: `Reopened ${agent.name}`, sessionId });
        if (archivedWhile === "on") roster.setSwitch(agent, true, actor, { reason: "It was reopened." });
        return viewAgent(needs, agent.id);
      },
    }),

    "agents.resume": operation({
      description: "Lets an overseer carry on after its spending breaker has tripped.",
      ...aboutAgent,
      handle({ agent }, caller) {
        spendPauses.resume(accounts.of(agents.get(agent)), caller.name);
        return viewAgent(needs, agent);
      },
    }),
  };
}
