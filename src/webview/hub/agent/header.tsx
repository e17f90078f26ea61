import { lookOf, roleOf } from "../../../extension/looks";
import { Switch } from "../../kit/fields";
import type { Agent } from "../../link/fleet";
import { useCommand } from "../../link/use-command";
import { CommandButton } from "../../parts/command-button";
import { Facts } from "../../parts/facts";
import { ErrorNotice, Notice } from "../../parts/notice";
import { Remedy } from "./remedy";
import { UsageToday } from "./usage-today";

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function AgentHeader({ agent, showBudgets }: { agent: Agent; showBudgets(): void }) {
  const { execute, error } = useCommand();
  const argument = { agent: agent.name };
  const flip = () => execute({ name: agent.switchedOn ? "overseer.stopAgent" : "overseer.startAgent", argument });
  const tryAgain = agent.retryAt !== null && (
    <CommandButton look="secondary" command={{ name: "overseer.startAgent", argument }}>
      Try again now
    </CommandButton>
  );
  const remedy = agent.condition && <Remedy agent={agent} showBudgets={showBudgets} />;
  const isChosenStop = agent.state === "off" || (agent.state === "paused" && !agent.condition);
  return (
    <header class="agent-header stack">
      <div class="agent-title">
        <div>
          <h1>{agent.name}</h1>
          <Facts>
            <span>{lookOf(agent).label}</span>
            <span>{roleOf(agent)}</span>
            <span>{agent.backend}</span>
            {agent.model && <span>{agent.model}</span>}
            <UsageToday today={agent.today} />
          </Facts>
          {agent.status && agent.switchedOn && <p class="written">{agent.status}</p>}
        </div>
        <Switch label={`Run ${agent.name}`} isOn={agent.switchedOn} onPress={flip} />
      </div>
      {agent.detail && (
        <Notice tone={isChosenStop ? "info" : "warning"} actions={tryAgain || remedy}>
          {agent.detail}
          {agent.retryAt !== null && ` It tries again at ${timeOfDay.format(agent.retryAt)}.`}
        </Notice>
      )}
      <ErrorNotice error={error} />
    </header>
  );
}
