import { lookOf, roleOf } from "../../../extension/looks";
import { Switch } from "../../kit/fields";
import type { Agent } from "../../link/fleet";
import { useCommand } from "../../link/use-command";
import { Facts } from "../../parts/facts";
import { ErrorNotice } from "../../parts/notice";
import { capitalised } from "../../parts/words";
import { Collisions } from "./collisions";
import { isAtWork, Standing } from "./standing";
import { UsageToday } from "./usage-today";

export function AgentHeader({ agent, isLead }: { agent: Agent; isLead: boolean }) {
  const { execute, error } = useCommand();
  const argument = { agent: agent.name };
  const flip = () => execute({ name: agent.switchedOn ? "overseer.stopAgent" : "overseer.startAgent", argument });
  return (
    <header class="hub-header stack">
      <div class="hub-title">
        <div>
          <h1>{agent.name}</h1>
          <Facts>
            {isAtWork(agent) && <span>{capitalised(lookOf(agent).label)}</span>}
            <span>{isLead ? "Lead of a crew" : capitalised(roleOf(agent))}</span>
            <span>{[agent.backend, agent.model].filter(Boolean).join(", ")}</span>
            <UsageToday today={agent.today} />
          </Facts>
          {agent.status && agent.switchedOn && <p class="written">{agent.status}</p>}
        </div>
        <Switch label={`Run ${agent.name}`} isOn={agent.switchedOn} onPress={flip} />
      </div>
      {!isAtWork(agent) && <Standing agent={agent} />}
      <ErrorNotice error={error} />
      <Collisions />
    </header>
  );
}
