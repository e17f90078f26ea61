import { agentBehind, type Session } from "../sessions/session";
import type { Settings } from "../settings/settings";
import type { Account } from "../spend/spending";
import type { Payer } from "../spend/usage";
import type { Agent, Agents } from "./agents";
import { settingsInForce } from "./settings";

/** The overseer whose ceiling this agent shares, as the lead of one of its crews. */
export type OverseerOver = (agentId: string | null) => string | null;

/** The agents, as spending sees them. */
export class Accounts {
  constructor(private readonly needs: { agents: Agents; settings: Settings; overseerOver: OverseerOver }) {}

  payerOf(session: Session): Payer {
    const agentId = agentBehind(session);
    const isOverseer = agentId !== null && this.needs.agents.find(agentId)?.kind === "overseer";
    return {
      agentId,
      overseerId: isOverseer ? agentId : this.needs.overseerOver(agentId),
      isOwn: session.agent !== null,
    };
  }

  all(): Account[] {
    return this.needs.agents.all().map((agent) => this.of(agent));
  }

  find(agentId: string): Account | undefined {
    const agent = this.needs.agents.find(agentId);
    return agent && this.of(agent);
  }

  of(agent: Agent): Account {
    const { agents, settings } = this.needs;
    return {
      id: agent.id,
      name: agent.name,
      caps: settingsInForce((agent.paidBy && agents.find(agent.paidBy)) || agent, settings.read()),
      hasBreaker: agent.kind === "overseer",
      session: agent.switchedOn ? agents.findSession(agent) : undefined,
    };
  }
}
